"""Normalise and compare titles."""

import re
import unicodedata
from functools import lru_cache
from itertools import filterfalse

UNSPACED = "\u2e80-\u9fff\uf900-\ufaff"  # kana and ideographs, which are written without spaces
NOT_A_LETTER = re.compile(r"\W")
ASCII_NON_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
ACCENT = re.compile("[\u0300-\u036f\u3099\u309a]")
WORD = re.compile(rf"\d+|[{UNSPACED}]|[^\W\d_{UNSPACED}]+")  # "3D 画像" holds 3, d, 画 and 像
ASCII_WORD = re.compile("[a-z]+|[0-9]+")
NUMERAL = re.compile(r"\d+|x{0,2}(ix|iv|v?i{0,3})|one|two|three|four|five")  # 2, ii, two
#: Words that copy editors add, drop and swap without changing what a title says.
STOP_WORDS = frozenset({"a", "an", "the", "and", "of", "on", "in", "into", "to", "for", "with", "by", "at", "s"})
#: "Introduction", "Guest editorial" and "Letter to the editor" have at most this many letters.
MAX_GENERIC_LETTERS = 20
STEM_LETTERS = 5
ELLIPSES = ("…", "..")


@lru_cache(maxsize=1 << 12)
def letters_only(text: str | None) -> str:
    """Return the text without case, accents, spaces and punctuation."""
    # Deleting bytes is about eight times as fast as the pattern, which is left with the few marks beyond ASCII.
    letters = _fold(text or "").encode(errors="ignore").translate(None, ASCII_NON_LETTERS).decode()
    return letters if letters.isascii() else NOT_A_LETTER.sub("", letters)


@lru_cache(maxsize=1 << 15)
def content_words(text: str) -> tuple[str, ...]:
    """Return the words of a text without case, accents and stop words."""
    found = ASCII_WORD.findall(text.lower()) if text.isascii() else WORD.findall(ACCENT.sub("", _fold(text)))
    return tuple(filterfalse(STOP_WORDS.__contains__, found))


def is_generic(title: str) -> bool:
    """Whether a title is so short that different papers may well share it. An ideograph counts as three letters."""
    if len(letters := letters_only(title)) > MAX_GENERIC_LETTERS:
        return False
    return sum(3 if letter >= "\u2e80" else 1 for letter in letters) <= MAX_GENERIC_LETTERS


def is_single_short_word(title: str) -> bool:
    """Whether a title is a single short word."""
    return " " not in title and is_generic(title)


def is_truncated(title: str, text: str) -> bool:
    """Whether an ellipsis ends a title, or follows it in the text of its item."""
    after = text.partition(title)[2].lstrip() if title else ""
    return title.endswith(ELLIPSES) or after.startswith(ELLIPSES)


def is_respelling(a: str, b: str) -> bool:
    """Whether two titles differ only in typos and stop words.

    Words are compared one by one, because whole titles can be 95% alike and still name two papers: "in mice" and "in
    rats", "supervised" and "unsupervised", "Part I" and "Part II".
    """
    first, second = content_words(a), content_words(b)
    if "".join(first) == "".join(second):
        return bool(first)
    return len(first) == len(second) and all(map(_is_typo, first, second))


def numbers_differ(a: str, b: str) -> bool:
    """Whether two titles have different numbers. The number 1 is ignored, since a first part often has none."""
    return _numerals(a) != _numerals(b)


def stem_overlap(a: str, b: str) -> float:
    """Return the share of word stems that two titles have in common, or 1 if one is a prefix of the other."""
    first, second = _stems(a), _stems(b)
    if not first or not second:
        return 0.0
    short, long = sorted((letters_only(a), letters_only(b)), key=len)
    if long.startswith(short):
        return 1.0
    return 2 * len(first & second) / (len(first) + len(second))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold()


def _is_typo(a: str, b: str) -> bool:
    if a == b:
        return True
    length = min(len(a), len(b))
    # Short words ("DNA", "RNA"), numbers and the start of a word ("micro", "macro") differ on purpose.
    if length < 5 or a.isdigit() or a[:2] != b[:2]:
        return False
    from rapidfuzz.distance import OSA  # imported late: most pages are extracted without it

    return OSA.distance(a, b) == 1


def _numerals(title: str) -> set[str]:
    return {word for word in content_words(title) if NUMERAL.fullmatch(word)} - {"1", "i", "one"}


def _stems(title: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in content_words(title)}
