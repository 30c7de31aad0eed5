"""Finds the words by which an item says what version of a paper it is."""

import re
from functools import cache

from pubwatch.text import words


@cache
def cue_pattern(kind: str) -> re.Pattern[str]:
    """Return a pattern for one list of text/words/identity in all languages. It expects text in lower case."""
    return re.compile(_alternatives(kind))


def find_edition(text: str) -> int | None:
    """Return 2 for "2nd ed.", "Second edition", "2. Auflage" and "第2版"."""
    found = _edition_pattern().search(text.lower())
    return found and int(found[1] or _ordinals()[found[2]])


def _alternatives(kind: str) -> str:
    cues = sorted({cue for lists in words.load("identity").values() for cue in lists[kind]}, key=lambda c: (-len(c), c))
    spaced = "|".join(re.escape(cue) for cue in cues if cue < words.UNSPACED)
    return "|".join([rf"\b(?:{spaced})\b", *(cue for cue in cues if cue >= words.UNSPACED)])


@cache
def _ordinals() -> dict[str, int]:
    return {word: n for lists in words.load("identity").values() for n, word in enumerate(lists["ordinals"], 1)}


@cache
def _edition_pattern() -> re.Pattern[str]:
    number = r"(?<![\d-])([1-9]\d?)(?:st|nd|rd|th|e|ème|[ªa.]|-е)?"
    return re.compile(rf"(?:{number}|({'|'.join(_ordinals())})) ?(?:\w+\.? )??(?:{_alternatives('edition')})")
