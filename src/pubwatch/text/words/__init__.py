"""Load the word lists of all supported languages, and match the extractor's keywords.

Each topic is a folder with one TOML file per language:

- extraction: headings, links, statuses, months and names. Editing these changes the extractor's version.
- identity: words that tell versions of a paper apart, and an announcement from a listing.
- properties: the keyword lists of the first stage of discovery.
- cues: further keyword lists that the trained stages of discovery use as features.
- profile: words for reading a researcher's name and affiliation.
- department: words in the links and headings of a department's site.
- records: the keys and column names of data files.
- files: what a CV or a list of publications is called, in a link or a file name.
- notices: how a page says that it has moved, or that it stands in for the real one.
"""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal

from ahocorasick_rs import AhoCorasick

Topic = Literal["extraction", "files", "identity", "properties", "cues", "profile", "department", "notices", "records"]

#: Kinds of heading that name a list of publications.
LIST_KINDS = frozenset({"publications", "article", "conference", "preprint", "book", "chapter", "thesis", "report"})
#: The first character of the scripts without spaces (CJK, Hangul). Their keywords match inside words.
UNSPACED = "\u2e80"
NO_KINDS: frozenset[str] = frozenset()
WORD_JOINERS = re.compile(r"[_\s]+")


@cache
def load(topic: Topic) -> dict[str, dict[str, Any]]:
    """Return the parsed files of a topic by language code, in alphabetical order."""
    paths = sorted((path for path in (files(__name__) / topic).iterdir() if path.name.endswith(".toml")), key=str)
    return {path.name.removesuffix(".toml"): tomllib.loads(path.read_text("utf-8")) for path in paths}


def languages() -> dict[str, dict[str, dict[str, list[str]]]]:
    """Return the extractor's keywords by language, table and kind."""
    return load("extraction")


@cache
def keywords(table: str, kind: str) -> frozenset[str]:
    """Return the keywords of one kind in all languages."""
    return frozenset(word for tables in languages().values() for word in tables[table][kind])


@cache
def _build_matcher(table: str) -> tuple[AhoCorasick, list[frozenset[str]]]:
    kinds = defaultdict(set)
    for tables in languages().values():
        for kind, words in tables[table].items():
            for word in words:
                kinds[word].add(kind)
    return AhoCorasick(list(kinds)), [frozenset(found) for found in kinds.values()]


def find_matches(table: str, text: str) -> list[tuple[int, int, frozenset[str]]]:
    """Return the start, end and kinds of each keyword in `text` that is not inside a longer one."""
    automaton, kinds = _build_matcher(table)
    text = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    found = automaton.find_matches_as_indexes(text, overlapping=True)
    if not found:
        return []
    padded, longest, covered_to = f" {text} ", [], 0
    # Keep whole words: a match must not start or end between two letters of a script that uses spaces.
    whole = [
        (start, -end, index)
        for index, start, end in found
        if (not (pair := padded[start : start + 2]).isalpha() or (not pair.isascii() and max(pair) >= UNSPACED))
        and (not (pair := padded[end : end + 2]).isalpha() or (not pair.isascii() and max(pair) >= UNSPACED))
    ]
    for start, minus_end, index in sorted(whole):
        if -minus_end > covered_to:
            longest.append((start, covered_to := -minus_end, kinds[index]))
    return longest


def merge_kinds(found: list[tuple[int, int, frozenset[str]]]) -> frozenset[str]:
    """Return the union of the kinds of these matches."""
    return found[0][2].union(*[kinds for _, _, kinds in found[1:]]) if found else NO_KINDS


@lru_cache(maxsize=8192)
def find_kinds(table: str, text: str) -> frozenset[str]:
    """Return the kinds of keyword in a short text: {"talks"} for "Invited talks" in the table "heading"."""
    return merge_kinds(find_matches(table, WORD_JOINERS.sub(" ", text)))
