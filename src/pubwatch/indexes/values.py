"""Reads the values in an index's reply. Any of them may be missing, of another type, or full of markup."""

import json
import re
from html import unescape
from typing import Any

from pubwatch.citations.identifiers import DOI
from pubwatch.text.markup import TERMINAL_CODE, render_markup
from pubwatch.text.printable import UNPRINTABLE

MAX_TEXT_LENGTH = 20_000
MAX_DOI_LENGTH = 300
#: An opening, closing or empty tag. "p < 0.05" and "a<b, c>d" are not tags.
TAG = re.compile(r"""</?([A-Za-z][\w:.-]{0,40})(?:\s+[\w:.-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>""")
BLOCK_TAGS = frozenset({"p", "title", "sec", "br", "break", "div", "li", "list-item", "td", "h1", "h2", "h3", "h4"})
#: The heading with which many abstracts begin: "<jats:title>Abstract</jats:title>".
ABSTRACT_HEADING = re.compile(r"(?i)^\s*<(?:jats:)?title>\s*(?:abstract|summary)\W{0,3}</(?:jats:)?title>")
#: What publishers put before the title of a retracted paper: "RETRACTED ARTICLE: ".
RETRACTED = re.compile(r"^(?:RETRACTED(?: ARTICLE| CHAPTER)?|WITHDRAWN): ")


class NonsenseError(ValueError):
    """Raised for a reply that is not in the index's format."""


def read_json(body: bytes, *path: str) -> dict[str, Any]:
    """Return the object at a path in a JSON reply."""
    try:
        found = get(json.loads(body), *path)
    except (ValueError, RecursionError) as error:
        raise NonsenseError from error
    if not isinstance(found, dict):
        raise NonsenseError
    return found


def get(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def items(value: object, *path: str) -> list[object]:
    return found if isinstance(found := get(value, *path), list) else []


def string(value: object, *path: str) -> str:
    """Return a string or a whole number as it was sent, but for unprintable characters."""
    found = get(value, *path)
    if not isinstance(found, str | int) or isinstance(found, bool):
        return ""
    return " ".join(UNPRINTABLE.sub(" ", TERMINAL_CODE.sub("", str(found)[:MAX_TEXT_LENGTH])).split())


def text(value: object, *path: str) -> str:
    """Return a value as one line of plain text. Some publishers escape their tags, and their entities twice."""
    plain = string(value, *path)
    for _ in range(2):
        plain = unescape(_strip_tags(plain))
    return string(_strip_tags(plain))


def texts(value: object, *path: str) -> list[str]:
    return list(filter(None, map(text, items(value, *path))))


def abstract(value: object, *path: str) -> str | None:
    return string(render_markup(text(ABSTRACT_HEADING.sub("", string(value, *path))))) or None


def doi(value: object, *path: str) -> str | None:
    """Return a DOI in lower case. It may be given as an address."""
    found = DOI.search(string(value, *path))
    return found[0].lower() if found and len(found[0]) <= MAX_DOI_LENGTH else None


def _strip_tags(marked: str) -> str:
    return TAG.sub(lambda tag: " " * (tag[1].rpartition(":")[2].lower() in BLOCK_TAGS), marked)
