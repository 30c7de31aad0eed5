"""A page as sets of terms, one for each of its parts, and the linear models that weigh them."""

import re
from collections.abc import Sequence, Set
from functools import cache, lru_cache
from itertools import repeat
from math import sqrt
from pathlib import Path

from pubwatch.discovery.addresses import Address
from pubwatch.discovery.keywords import cues, normalised
from pubwatch.models.store import Weights, path_of, read

MODEL = "homepages"
Terms = Sequence[Set[bytes]]

#: A page says what it is at its start. The rest would only let long lists drown that out.
OPENING_WORDS, MOST_WORDS = 50, 160
#: The folders that hold people's own pages, as in "/users/li/".
PEOPLE_FOLDERS = re.compile(r"u|(user|home|homepage|member|author|person|profile)s?|people|faculty|staff|team")
LANGUAGE_FOLDER = re.compile(
    r"lang|(en|ja|jp|zh|cn|tw|ko|kr|de|fr|es|pt|br|it|ru|nl|pl|cz|fi|sv|tr)([-_]\w\w)?|english"
)
#: "", "index", "index-j", "enindex" or "home_fr".
INDEX_NAME = re.compile(r"(\w{0,3}index|default|home|homepage|main|welcome)([-_]?\w{1,3})?|")
NUMBER = re.compile(r"\d+")


def first_terms(address: Address, title: list[bytes], text: list[bytes], vector: int) -> Terms:
    """What the first stage weighs. `vector` is the page's own property keywords."""
    opening = text[:OPENING_WORDS]
    cued = named(b"t", cues().vector(title)) | named(b"o", cues().vector(opening)) | named(b"p", vector)
    sizes = {b"words %d" % len(text).bit_length(), b"title %d" % min(len(title), 9), b"entry %d" % address.is_entry}
    return set(text[:MOST_WORDS]), set(opening), set(title), address_terms(address), cued | sizes


def steps_to(address: Address) -> list[str]:
    """The way from the top of the site, whatever the server and language: ["cv"] for /ja/cv/ and for /cv.html."""
    steps = [step for step in address.folder.lower().split("/") if step and not LANGUAGE_FOLDER.fullmatch(step)]
    name = address.file.partition(".")[0].lower()
    is_index = INDEX_NAME.fullmatch(name) or (steps and name == steps[-1].lstrip("~"))
    return steps if is_index and "?" not in address.file else [*steps, name]


@lru_cache(maxsize=256)
def address_terms(address: Address) -> frozenset[bytes]:
    steps = steps_to(address)
    last = normalised(NUMBER.sub(" 0 ", "".join(steps[-1:])))
    way = _way_terms(tuple(steps[:-1]), bool(steps) and steps[-1].startswith("~"))
    return way.union(last, named(b"last", cues().vector(last)), [b"steps %d" % min(len(steps), 4)])


@lru_cache(maxsize=1024)
def _way_terms(steps: tuple[str, ...], ends_in_tilde: bool) -> frozenset[bytes]:
    """The terms of all steps but the last, which the pages of a folder share."""
    terms = named(b"before", cues().vector(normalised(" ".join(steps))))
    if ends_in_tilde or (steps and PEOPLE_FOLDERS.fullmatch(steps[-1])):
        return terms | {b"personal page"}
    is_below = any(step.startswith("~") or PEOPLE_FOLDERS.fullmatch(step) for step in steps)
    return terms | {b"below a personal page"} if is_below else terms


def share_of(terms: Set[bytes]) -> float:
    """What each term of a part counts, so that a long part weighs no more than a short one."""
    return 1 / sqrt(len(terms) + 1)


class Linear:
    def __init__(self, weights: Weights, name: str) -> None:
        values = iter(weights[f"{name}.weights"].tolist())
        self._bias = next(values)
        parts = weights[f"{name}.terms"].tobytes().split(b"\f")
        self._parts = [dict(zip(part.splitlines(), values, strict=False)) for part in parts]

    def score(self, terms: Terms) -> float:
        """The log-odds of a homepage."""
        pairs = zip(self._parts, terms, strict=True)
        return float(self._bias + sum(sum(map(part.get, some, repeat(0.0))) * share_of(some) for part, some in pairs))


def linear(name: str) -> Linear:
    return _linear(path_of(MODEL), name)


@cache
def _linear(path: Path, name: str) -> Linear:
    return Linear(read(path), name)


@lru_cache(maxsize=8192)
def named(prefix: bytes, vector: int) -> frozenset[bytes]:
    """Keyword lists as terms. These carry over to languages that training has hardly seen."""
    return frozenset(b"%b %d" % (prefix, bit) for bit in range(vector.bit_length()) if vector >> bit & 1)
