"""Reads what the name of a file, or the text of a link to it, says about the file."""

import re
from functools import cache, lru_cache
from typing import Literal
from urllib.parse import unquote

from pubwatch.text import words
from pubwatch.text.patterns import PhrasePattern

#: Where words meet in a file name: "AnaLimaCV_2026", "CVLima", "pub-list".
WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])")
#: Texts up to this length are labels, which menus and lists repeat.
MAX_CACHED_LENGTH = 60


def split_name(url: str) -> tuple[str, str]:
    """Return the words of a file's name, and its ending in lower case."""
    file = unquote(url.partition("#")[0].partition("?")[0].rstrip("/").rpartition("/")[2])
    stem, dot, ending = file.rpartition(".")
    return (split_words(stem), ending.lower()) if dot else (split_words(file), "")


def split_words(text: str) -> str:
    return " ".join(WORD_BREAK.sub(" ", text).split())


def names_cv(text: str) -> bool:
    return (_names if len(text) > MAX_CACHED_LENGTH else _names_cached)("cv", text)


def names_list(text: str) -> bool:
    return (_names if len(text) > MAX_CACHED_LENGTH else _names_cached)("list", text)


def _names(kind: Literal["cv", "list"], text: str) -> bool:
    return bool(_pattern(kind).search(text))


_names_cached = lru_cache(maxsize=4096)(_names)


def other_words(text: str) -> str:
    """Return what a label says besides "download my full CV"."""
    text = split_words(re.sub(r"['’]s\b", "", text))
    for pattern in (_pattern("cv"), _pattern("list"), _pattern("filler")):
        text = pattern.sub(" ", text)
    return " ".join(text.split())


@cache
def _pattern(kind: Literal["cv", "list", "filler"]) -> PhrasePattern:
    """Match whole words, except in the scripts without spaces."""
    phrases = sorted({each for lists in words.load("files").values() for each in lists[kind]}, key=len, reverse=True)
    spaced = "|".join(re.escape(each) for each in phrases if each[0] < words.UNSPACED)
    unspaced = "|".join(re.escape(each) for each in phrases if each[0] >= words.UNSPACED)
    letter = r"[^\W\d_\u2e80-\U0010ffff]"
    return PhrasePattern(re.compile(rf"(?<!{letter})(?:{spaced})(?!{letter})|{unspaced}", re.IGNORECASE), phrases)
