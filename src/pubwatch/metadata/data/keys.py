"""Says what a key, a column name or the name of a list means, in every supported language."""

import re
from functools import cache, lru_cache

from pubwatch.text import words
from pubwatch.text.titles import letters_only

#: Between the words of "paperTitle", "author_2" or "container-title".
WORD_BREAK = re.compile(r"[\W_\d]+|(?<=[a-z])(?=[A-Z])")
MAX_KEY_LENGTH = 80
#: Added to a key's rank, so that "title" wins over "short_title" and "title_en" over "title_fr".
INEXACT = 100
#: In a longer label, a keyword must make up this share. "Learning from news" is a topic, not news.
MIN_KEYWORD_SHARE = 0.45


def split_key(key: str) -> list[str]:
    return [word.lower() for word in WORD_BREAK.split(key) if word] if len(key) <= MAX_KEY_LENGTH else []


@cache
def _table(name: str) -> dict[str, tuple[str, int]]:
    """Return the meaning and rank of each word. Where a word has two, the first in English wins."""
    table: dict[str, tuple[str, int]] = {}
    for _, tables in sorted(words.load("records").items(), key=lambda each: each[0] != "en"):
        for meaning, listed in tables.get(name, {}).items():
            for rank, word in enumerate(listed):
                table.setdefault(letters_only(word), (meaning, rank))
    return table


@cache
def key_words(kind: str) -> tuple[str, ...]:
    return tuple(word for tables in words.load("records").values() for word in tables.get("key", {}).get(kind, ()))


def is_language(key: str) -> bool:
    """Return whether a key is a language's code, such as "fr" or "zh-CN"."""
    code = key[:2].lower()
    return (len(key) == 2 or (len(key) == 5 and key[2] in "-_")) and (code in words.languages() or code in ("cn", "jp"))


@lru_cache(maxsize=8192)
def field_of(key: str) -> tuple[str, int]:
    """Return the field that a key names, or "", and a rank. Of two keys for one field, the lower rank wins."""
    parts, table = split_key(key), _table("field")
    if found := table.get(letters_only("".join(parts))):
        return found
    in_any_language = [part for part in parts if not is_language(part)]
    for kept in (in_any_language, [part for part in in_any_language if part not in key_words("filler")]):
        if found := table.get(letters_only("".join(kept))):
            return found[0], found[1] + INEXACT * (1 if "en" in parts else 2)
    return "", 0


@lru_cache(maxsize=8192)
def other_kind_of(key: str) -> str:
    """Return "talks" for a key such as "speaker", which a paper's record hardly ever has, or else ""."""
    return _table("other").get(letters_only("".join(split_key(key))), ("", 0))[0]


@lru_cache(maxsize=8192)
def kinds_of(label: str) -> frozenset[str]:
    """Return what a type, a list or a file holds by its name: {"talks"} for "invitedTalksData"."""
    parts = [part for part in split_key(label) if part not in key_words("neutral")]
    table, text = _table("kind"), " ".join(parts)
    if whole := table.get(letters_only(text)):
        return frozenset({whole[0]})
    # The extractor's keywords include neutral words, as in "work in progress".
    text = " ".join(split_key(label)) if len(parts) > 1 else text
    found = [match for match in words.find_matches("heading", text) if text[match[0] : match[1]] != "data"]
    kinds = words.merge_kinds(found) - {"research", "contact"}
    if not kinds and 0 < len(parts) <= 2:
        return frozenset(table[part][0] for part in parts if part in table and len(part) > 3)
    if kinds and "talks" in found[-1][2] and "publications" not in kinds:  # "workshop talks"
        return frozenset({"talks"})
    is_named = sum(end - start for start, end, _ in found) >= MIN_KEYWORD_SHARE * len(text) or len(parts) <= 2
    return kinds if is_named else kinds & words.LIST_KINDS
