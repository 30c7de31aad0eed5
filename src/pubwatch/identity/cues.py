"""Finds the words by which an item says what version of a paper it is."""

import re
from functools import cache

from pubwatch.text import words
from pubwatch.text.patterns import PhrasePattern


@cache
def cue_pattern(kind: str) -> PhrasePattern:
    """Return a pattern for one list of text/words/identity in all languages. It expects text in lower case."""
    cues = sorted({cue for lists in words.load("identity").values() for cue in lists[kind]}, key=lambda c: (-len(c), c))
    spaced = "|".join(re.escape(cue) for cue in cues if cue < words.UNSPACED)
    unspaced = (cue for cue in cues if cue >= words.UNSPACED)
    return PhrasePattern(re.compile("|".join([rf"\b(?:{spaced})\b", *unspaced])), cues)
