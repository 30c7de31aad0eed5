"""Finds the words by which an item says what version of a paper it is."""

import re
from functools import cache

from pubwatch.text import words


@cache
def cue_pattern(kind: str) -> re.Pattern[str]:
    """Return a pattern for one list of text/words/identity in all languages. It expects text in lower case."""
    return re.compile(_alternatives(kind))


def _alternatives(kind: str) -> str:
    cues = sorted({cue for lists in words.load("identity").values() for cue in lists[kind]}, key=lambda c: (-len(c), c))
    spaced = "|".join(re.escape(cue) for cue in cues if cue < words.UNSPACED)
    return "|".join([rf"\b(?:{spaced})\b", *(cue for cue in cues if cue >= words.UNSPACED)])
