"""Read the keywords that a user types, and write them so that they read back the same."""

import re
from collections.abc import Iterable

from pubwatch.errors import InputError
from pubwatch.service.display_text import printable_line

MAX_KEYWORDS = 200
MAX_LENGTH = 10_000
QUOTES = '"“”„«»「」『』＂'
#: A phrase in quotes: “sea ice”.
DOUBLE_QUOTED = rf"[{QUOTES}]([^{QUOTES}\n]*)[{QUOTES}]"
#: A phrase in single quotes, which may hold an apostrophe: 'Taylor's law'.
SINGLE_QUOTED = r"(?<!\w)['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w))*)['’](?!\w)"
#: The comma in "1,3-butadiene" is no separator.
SEPARATOR = r"[\n;；，、､،؛]|(?<!\d),|,(?!\d)"
BOUNDARY = re.compile(f"{DOUBLE_QUOTED}|{SINGLE_QUOTED}|{SEPARATOR}")
STRAY_QUOTE = re.compile(f"[{QUOTES}]")


def parse_keywords(text: str) -> list[str]:
    """Return the distinct keywords. Commas, semicolons and line breaks separate them, except inside quotes."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"Enter at most {MAX_LENGTH:,} characters of keywords.")
    keywords: dict[str, str] = {}
    for part in filter(None, BOUNDARY.split("\n".join(text.splitlines()))):
        keyword = printable_line(STRAY_QUOTE.sub(" ", part))
        if any(map(str.isalnum, keyword)):
            keywords.setdefault(keyword.casefold(), keyword)
    if len(keywords) > MAX_KEYWORDS:
        raise InputError(f"Enter at most {MAX_KEYWORDS} keywords.")
    return list(keywords.values())


def format_keywords(keywords: Iterable[str], separator: str = ", ") -> str:
    return separator.join(f'"{keyword}"' if BOUNDARY.search(keyword) else keyword for keyword in keywords)
