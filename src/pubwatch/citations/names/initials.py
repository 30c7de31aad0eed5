"""Recognises and normalises initials."""

import re
from functools import lru_cache

LETTER = r"[^\W\d_]"
#: A letter, or the few letters that stand for one sound: "J", "Ch.", "Yu.".
INITIAL = re.compile(rf"(-?)({LETTER}(?:[a-zа-я]{{1,2}}(?=\.))?)")
#: "J", "J.R.", "J.-C", "Yu.A.".
SEPARATED = re.compile(rf"(?:{LETTER}(?:\.-?|-)|[A-ZА-Я][a-zа-я]{{1,2}}\.-?)*{LETTER}?")
#: More capitals than this in a row are a word.
MAX_JOINED_INITIALS = 3


@lru_cache(maxsize=4096)
def are_initials(word: str) -> bool:
    """Return whether a word is initials. Joined capitals count, as in "Smith JR", though they may be a family name."""
    return bool(SEPARATED.fullmatch(word)) or are_joined(word)


def are_joined(word: str) -> bool:
    letters = re.sub(r"[.-]", "", word)
    has_vowel = bool(re.search("[AEIOUY]", letters)) or not letters.isascii()
    return letters.isalpha() and letters.isupper() and 1 < len(letters) <= MAX_JOINED_INITIALS + (not has_vowel)


def format_initials(word: str) -> str:
    """Put a full stop after each initial: "JR" becomes "J. R.", and "J-C" becomes "J.-C."."""
    return "".join(f"{hyphen or ' '}{letters.capitalize()}." for hyphen, letters in INITIAL.findall(word)).lstrip(" -")
