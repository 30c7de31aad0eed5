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
OPENING_WORDS, MOST_WORDS = 80, 500
#: The folders that hold people's own folders: "/~li/", "/users/li/".
PERSONAL_FOLDER = re.compile(r"/(~|(users?|homes?|homepages?|people|u|faculty|staff|members?|authors?)/)[^/]+/", re.I)
NUMBER = re.compile(r"\d+")


def first_terms(address: Address, title: list[bytes], text: list[bytes], vector: int) -> Terms:
    """What the first stage weighs. `vector` is the page's own property keywords."""
    opening = text[:OPENING_WORDS]
    cued = named(b"t", cues().vector(title)) | named(b"o", cues().vector(opening)) | named(b"p", vector)
    sizes = {b"words %d" % len(text).bit_length(), b"title %d" % min(len(title), 9)}
    return set(text[:MOST_WORDS]), set(opening), set(title), address_terms(address), cued | sizes


def address_terms(address: Address) -> set[bytes]:
    folders, name = address.folder.split("/")[1:-1], address.file.partition(".")[0].lower()
    is_index = address.is_entry or name.startswith(("index", "home", "main"))
    last = (folders[-1] if folders else "") if is_index else name
    terms = {b"depth %d %d" % (min(len(folders), 4), is_index), *normalised(NUMBER.sub(" 0 ", last))}
    terms |= named(b"last", cues().vector(normalised(last)))
    terms |= named(b"path", cues().vector(normalised(address.folder)))
    if own := PERSONAL_FOLDER.search(address.folder):
        terms.add(b"personal %d %d" % (own.end() == len(address.folder), is_index))
    if folders and name == folders[-1].lstrip("~").lower():
        terms.add(b"named as its folder")
    return terms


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
