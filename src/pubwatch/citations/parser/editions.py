"""Reads the edition of a book."""

import re
from functools import cache

from pubwatch.citations.parser.masking import free_text, reserve
from pubwatch.citations.parser.printed_names import may_have_keyword
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.text import words


def take_edition(item: TaggedItem) -> str | None:
    """Return "2" for "2nd ed.", "Second edition", "2. Auflage" and "第2版", and "Rev." for "Rev. ed."."""
    if not (may_have_keyword(item, "detail", "edition") and (found := search_edition(free_text(item)))):
        return None
    reserve(item, *found.span())
    if ordinal := found["ordinal"]:
        return str(_ordinals().get(ordinal.casefold(), ordinal))
    return str(int(number)) if (number := found["number"] or found["last"]) else found["revised"]


def search_edition(text: str) -> re.Match[str] | None:
    return _pattern().search(text) if "edition" in words.merge_kinds(words.find_matches("detail", text)) else None


@cache
def _ordinals() -> dict[str, int]:
    lists = (tables["detail"]["ordinals"] for tables in words.languages().values())
    return {word: number for ordinals in lists for number, word in enumerate(ordinals, 1)}


@cache
def _pattern() -> re.Pattern[str]:
    edition, revised, ordinal = (
        "|".join(sorted(words.keywords("detail", kind), key=lambda word: (-len(word), word)))
        for kind in ("edition", "revised", "ordinals")
    )
    # "1. Ed Reina" is an author, and "vol. 2 ed. A. Roe" an editor.
    number = r"第? ?(?<![\d-])(?P<number>[1-9]\d?)"
    number += r"(?:st|nd|rd|th|d|e|ème|\.?[ªaº]|-е|\.(?! (?-i:Ed) )|(?! ?ed\b)|(?= ed\.,? ?[\d)]))"
    return re.compile(
        rf"(?<![a-z])(?:(?:{number}|(?P<ordinal>{ordinal})),? ?(?:(?:{revised}|and|und|u)[.,]? ){{0,3}}"
        rf"|(?P<revised>(?:{revised})\.?) ?(?!(?-i:Ed)\b))(?:{edition})(?![a-zà-ÿа-я]| of | by )"
        rf"|\b(?:edition|edn\.?) (?P<last>[1-9]\d?)(?![\d(:-])",
        re.IGNORECASE,
    )
