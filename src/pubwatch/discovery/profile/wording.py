"""The word lists for reading a profile, and the part of a page that they are applied to."""

import re
from functools import cache

from pubwatch.page import Page
from pubwatch.text import words

OPENING_CHARACTERS = 3_000
#: Part of a mail or web address: "li@cs", "example.org".
ADDRESS = re.compile(r"[@＠]|\w\w\.[^\W\d]{2}")


@cache
def listed(*kinds: str) -> frozenset[str]:
    """The words of these kinds, in all languages."""
    languages = words.load("profile").values()
    return frozenset(word for table in languages for kind in kinds for word in table.get(kind, ()))


def opening_text(page: Page) -> str:
    """Return the start of the page's text, with `BREAK` between the texts of different elements."""
    return " ".join(page.outline.separated_text[:OPENING_CHARACTERS].split())
