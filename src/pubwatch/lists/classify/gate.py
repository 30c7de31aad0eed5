"""A cheap filter that rejects most pages before the networks run. It only counts patterns in the text."""

import math
import string
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice

from ahocorasick_rs import BytesAhoCorasick

from pubwatch import inference
from pubwatch.lists.classify.features import (
    NOT_LETTERS,
    OTHER_TOPICS,
    YEAR,
    any_has_list_keyword,
    folder_and_name,
    has_list_keyword,
)
from pubwatch.page import Page
from pubwatch.text import words

MIN_YEARS = 3
MAX_NAME_LENGTH = 300
#: An entry page without years is searched for a short list only if its text is no longer than this.
MAX_HOMEPAGE_LENGTH = 100_000
#: A page passes if either regression gives this probability. Missing a list is far worse than reading a page in vain.
MIN_PROBABILITIES = {"list": 0.06, "short list": 0.12}
#: Turns "J. Lima (2020)" into "A. Aaaa (0000)".
TO_SHAPES = bytes.maketrans(
    (string.ascii_uppercase + string.ascii_lowercase + string.digits).encode(), b"A" * 26 + b"a" * 26 + b"0" * 10
)
TO_WORDS = bytes.maketrans((string.punctuation + string.digits + "\t").encode(), b" " * 43)
#: The shapes of typical parts of a citation.
SHAPES = {
    "initial": (" A. A", " A.A.", " A.,", "a A,", "a AA,"),
    "name after a comma": ("a, Aa", "a , Aa"),
    "name after and": ("a aaa Aa", ", aaa Aa", "& Aa"),
    "year in brackets": ("(0000)", " 0000)", "（0000"),
    "year at the end": (", 0000.", "a 0000.", ", 0000 ", ", 0000,", ". 0000"),
    "year after an acronym": ("AA 0000", "AA0000", "AA'00", "AA’00"),
    "year": (" 0000", "(0000"),
    "range": ("0-0", "0–0", "0--0"),
    "volume": ("0(0", "0 (0)", "0:00", "0, 00"),
    "quotation": ('"A', "“", "「", "『", "„", "«", "《"),
    "list in ideographs": ("，", "、"),
}
#: Each kind of keyword in these tables is counted, except the kinds that are common in any prose.
TABLES, COMMON_KINDS = ("cue", "status", "link", "name", "heading"), ("and", "particles")
ADDRESSES = (".pdf", "doi.org/", "arxiv.org/", "/publication")
#: The value of a true boolean feature. The other features are logarithms of counts.
PRESENT = 2


def skip_reason(page: Page, anchors: Sequence[str] = (), *, is_entry: bool = False) -> str | None:
    """Return why a page is certainly not a list, or None if it may be one."""
    if is_called_a_list(page):
        return None
    if not has_years(page):
        may_be_list = is_entry and len(page.text) <= MAX_HOMEPAGE_LENGTH
        return None if may_be_list else "no keyword and hardly a year"
    if is_entry or any(map(has_list_keyword, anchors)) or is_about_research(page):
        return None
    values = gate_features(page)
    if any(
        inference.probability("gate", question, values) >= minimum for question, minimum in MIN_PROBABILITIES.items()
    ):
        return None
    return "no keyword, and too little that looks like a citation"


def is_called_a_list(page: Page) -> bool:
    """Return whether its title, its URL or any emphasized text names a list."""
    if not page.text or page.text.isspace():
        return False
    if has_list_keyword(page.title) or any(map(has_list_keyword, folder_and_name(page.url or ""))):
        return True
    return any_has_list_keyword(page.outline.emphasized)


def is_about_research(page: Page) -> bool:
    """Such a page often lists bare titles, which look like no citation."""
    return "research" in _topics(page.title) | _topics(folder_and_name(page.url or "")[1])


def has_years(page: Page) -> bool:
    return len(list(islice(YEAR.finditer(page.text), MIN_YEARS))) == MIN_YEARS


def gate_features(page: Page) -> list[float]:
    """Return the features for the gate's logistic regressions."""
    rows = filter(None, map(str.strip, page.text.split("\n")))  # far fewer pieces than words would be
    text = " ".join(["", *rows, ""]).replace("\xa0", " ").replace("   ", " ").replace("  ", " ")
    counts = [
        *_shapes().count(text.encode(errors="replace").translate(TO_SHAPES)),
        *_keywords().count(text.lower().encode(errors="replace").translate(TO_WORDS)),
        *map(page.count, ADDRESSES),
        len(text),
    ]
    folder, name = folder_and_name(page.url or "")
    own, of_folder = _topics(page.title) | _topics(name), _topics(folder)
    facts = (
        "research" in own,
        own & OTHER_TOPICS,
        of_folder & OTHER_TOPICS,
        (own | of_folder) & {"news", "teaching"},
        YEAR.search(f"{folder} {name}"),
    )
    return [*map(math.log1p, counts), *(PRESENT * bool(fact) for fact in facts)]


def _topics(name: str) -> frozenset[str]:
    return words.find_kinds("heading", NOT_LETTERS.sub(" ", name[:MAX_NAME_LENGTH]))


class _PatternCounter:
    """Counts several kinds of pattern in one pass."""

    def __init__(self, kinds: Iterable[Iterable[bytes]]) -> None:
        numbered = [(number, pattern) for number, patterns in enumerate(kinds) for pattern in patterns]
        self._kinds = [number for number, _ in numbered]
        self._automaton = BytesAhoCorasick([pattern for _, pattern in numbered])

    def count(self, text: bytes) -> list[int]:
        counts = [0] * (self._kinds[-1] + 1)
        for index, _, _ in self._automaton.find_matches_as_indexes(text, overlapping=True):
            counts[self._kinds[index]] += 1
        return counts


@cache
def _shapes() -> _PatternCounter:
    return _PatternCounter(map(str.encode, shapes) for shapes in SHAPES.values())


@cache
def _keywords() -> _PatternCounter:
    tables: Mapping[str, Iterable[str]] = words.languages()["en"]
    kinds = (words.keywords(table, kind) for table in TABLES for kind in tables[table] if kind not in COMMON_KINDS)
    return _PatternCounter({_whole(word) for word in kind if len(word) > 1} for kind in kinds)


def _whole(word: str) -> bytes:
    return (word if word >= words.UNSPACED else f" {word} ").encode().translate(TO_WORDS)
