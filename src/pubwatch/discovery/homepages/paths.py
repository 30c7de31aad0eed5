"""Features of a page's URL path."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from pubwatch.discovery.homepages.addresses import PageAddress
from pubwatch.discovery.homepages.terms import Part, hash_terms, keyword_list_terms, single_terms
from pubwatch.discovery.keywords import Texts, cue_keywords

#: The folders that hold people's own pages, as in "/users/li/".
PEOPLE_FOLDERS = re.compile(r"u|(user|home|homepage|member|author|person|profile)s?|people|faculty|staff|team")
LANGUAGE_FOLDER = re.compile(
    r"lang|(en|ja|jp|zh|cn|tw|ko|kr|de|fr|es|pt|br|it|ru|nl|pl|cz|fi|sv|tr)([-_]\w\w)?|english"
)
#: "", "index", "index-j", "enindex" or "home_fr".
INDEX_NAME = re.compile(r"(\w{0,3}index|default|home|homepage|main|welcome)([-_]?\w{1,3})?|")
NUMBER = re.compile(r"\d+")
PERSONAL, BELOW_PERSONAL = 1, 2


def path_segments(address: PageAddress) -> tuple[str, ...]:
    """Return the path's segments without language and extension: ("cv",) for both /ja/cv/ and /cv.html."""
    segments, name = _folders(address.folder), address.file.partition(".")[0].lower()
    is_index = INDEX_NAME.fullmatch(name) or name in _home_words() or (segments and name == segments[-1].lstrip("~"))
    return segments if is_index and "?" not in address.file else (*segments, name)


def address_terms(addresses: Sequence[PageAddress]) -> Part:
    paths = list(map(path_segments, addresses))
    names = Texts.of([NUMBER.sub(" 0 ", segments[-1]) if segments else "" for segments in paths])
    folders = Texts.of([" ".join(segments[:-1]) for segments in paths])
    positions = [
        PERSONAL if segments and segments[-1].startswith("~") else _position_under(segments[:-1]) for segments in paths
    ]
    cue_terms = map(
        keyword_list_terms, (cue_keywords().vectors(names), cue_keywords().vectors(folders), np.array(positions))
    )
    return hash_terms(names.words(), *cue_terms, single_terms(np.minimum(list(map(len, paths)), 4)))


@cache
def _home_words() -> frozenset[str]:
    """Return the words for "home" in all languages, such as "accueil". They also name entry pages."""
    return frozenset(word for each in cue_keywords().lists if each.name == "home" for word in each.words)


@lru_cache(maxsize=1024)
def _folders(path: str) -> tuple[str, ...]:
    return tuple([segment for segment in path.lower().split("/") if segment and not LANGUAGE_FOLDER.fullmatch(segment)])


@lru_cache(maxsize=1024)
def _position_under(segments: tuple[str, ...]) -> int:
    if segments and PEOPLE_FOLDERS.fullmatch(segments[-1]):
        return PERSONAL
    return BELOW_PERSONAL * any(segment.startswith("~") or PEOPLE_FOLDERS.fullmatch(segment) for segment in segments)
