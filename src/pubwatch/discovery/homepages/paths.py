"""The way from the top of a site to a page, and what it says of the page."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pubwatch.discovery.homepages.addresses import Address
from pubwatch.discovery.homepages.terms import Part, lists_in, one_each, part_of
from pubwatch.discovery.keywords import Texts, cues

#: The folders that hold people's own pages, as in "/users/li/".
PEOPLE_FOLDERS = re.compile(r"u|(user|home|homepage|member|author|person|profile)s?|people|faculty|staff|team")
LANGUAGE_FOLDER = re.compile(
    r"lang|(en|ja|jp|zh|cn|tw|ko|kr|de|fr|es|pt|br|it|ru|nl|pl|cz|fi|sv|tr)([-_]\w\w)?|english"
)
#: "", "index", "index-j", "enindex" or "home_fr".
INDEX_NAME = re.compile(r"(\w{0,3}index|default|home|homepage|main|welcome)([-_]?\w{1,3})?|")
NUMBER = re.compile(r"\d+")
PERSONAL, BELOW_PERSONAL = 1, 2


def steps_to(address: Address) -> tuple[str, ...]:
    """Whatever the server and language: ("cv",) for /ja/cv/ and for /cv.html."""
    steps, name = _folders(address.folder), address.file.partition(".")[0].lower()
    is_index = INDEX_NAME.fullmatch(name) or (steps and name == steps[-1].lstrip("~"))
    return steps if is_index and "?" not in address.file else (*steps, name)


def address_terms(addresses: Sequence[Address]) -> Part:
    ways = list(map(steps_to, addresses))
    lasts = Texts.of([NUMBER.sub(" 0 ", steps[-1]) if steps else "" for steps in ways])
    befores = Texts.of([" ".join(steps[:-1]) for steps in ways])
    places = [PERSONAL if steps and steps[-1].startswith("~") else _place_under(steps[:-1]) for steps in ways]
    cued = map(lists_in, (cues().vectors(lasts), cues().vectors(befores), np.array(places)))
    return part_of(lasts.words(), *cued, one_each(np.minimum(list(map(len, ways)), 4)))


@lru_cache(maxsize=1024)
def _folders(path: str) -> tuple[str, ...]:
    return tuple([step for step in path.lower().split("/") if step and not LANGUAGE_FOLDER.fullmatch(step)])


@lru_cache(maxsize=1024)
def _place_under(steps: tuple[str, ...]) -> int:
    if steps and PEOPLE_FOLDERS.fullmatch(steps[-1]):
        return PERSONAL
    return BELOW_PERSONAL * any(step.startswith("~") or PEOPLE_FOLDERS.fullmatch(step) for step in steps)
