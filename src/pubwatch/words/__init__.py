"""Keywords in every supported language, read from the data file of each and matched in one pass."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

from ahocorasick_rs import AhoCorasick

#: Kinds of heading that name a list of publications.
LIST_KINDS = frozenset({"publications", "article", "conference", "preprint", "book", "chapter", "thesis", "report"})
#: Scripts from here on (CJK, Hangul) join words without spaces, so their keywords match inside words.
UNSPACED = "\u2e80"
WORD_JOINERS = re.compile(r"[_\s]+")


@cache
def languages() -> dict[str, dict[str, dict[str, list[str]]]]:
    """Each language's tables, each table's kinds, and each kind's keywords."""
    paths = sorted((path for path in files(__name__).iterdir() if path.name.endswith(".toml")), key=str)
    return {path.name.removesuffix(".toml"): tomllib.loads(path.read_text("utf-8")) for path in paths}


@cache
def keywords(table: str, kind: str) -> frozenset[str]:
    return frozenset(word for tables in languages().values() for word in tables[table][kind])


@cache
def _matcher(table: str) -> tuple[AhoCorasick, list[frozenset[str]]]:
    kinds = defaultdict(set)
    for tables in languages().values():
        for kind, words in tables[table].items():
            for word in words:
                kinds[word].add(kind)
    return AhoCorasick(list(kinds)), [frozenset(found) for found in kinds.values()]


def matches(table: str, text: str) -> list[tuple[int, int, frozenset[str]]]:
    """The start, end and kinds of each keyword in `text`, unless it lies inside a longer one."""
    automaton, kinds = _matcher(table)
    text = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    found = sorted(
        (start, -end, index)
        for index, start, end in automaton.find_matches_as_indexes(text, overlapping=True)
        if _is_edge(text, start) and _is_edge(text, end)
    )
    longest: list[tuple[int, int, frozenset[str]]] = []
    for start, minus_end, index in found:
        if not longest or -minus_end > longest[-1][1]:
            longest.append((start, -minus_end, kinds[index]))
    return longest


@lru_cache(maxsize=8192)
def kinds_in(table: str, text: str) -> frozenset[str]:
    """The kinds of keyword in a short text: "Invited talks" holds {"talks"} of the table "heading"."""
    return frozenset(kind for *_, kinds in matches(table, WORD_JOINERS.sub(" ", text)) for kind in kinds)


def _is_edge(text: str, at: int) -> bool:
    if at == 0 or at == len(text):
        return True
    pair = text[at - 1 : at + 1]
    return not pair.isalpha() or max(pair) >= UNSPACED
