"""The words that a profile is read by, and the text that it is read from."""

import re
from functools import cache

from pubwatch.page import Page
from pubwatch.text import words

#: Stands between the texts of two elements. The parser lets none through from a page.
BREAK = "\0"
OPENING_CHARACTERS = 3_000
#: What is part of a mail or web address: "li@cs", "example.org".
ADDRESS = re.compile(r"[@＠]|\w\w\.[^\W\d]{2}")


@cache
def listed(*kinds: str) -> frozenset[str]:
    """The words of these kinds, in all languages."""
    languages = words.load("profile").values()
    return frozenset(word for table in languages for kind in kinds for word in table.get(kind, ()))


def opening_of(page: Page) -> str:
    """The start of the page's text."""
    body = page.tree.body
    text = body.text(separator=BREAK, strip=True, skip_empty=True) if body else ""
    return " ".join(text[:OPENING_CHARACTERS].split())
