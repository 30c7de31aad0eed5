"""A user's keyword filter."""

import re
from collections.abc import Sequence

from pubwatch.citations import Citation
from pubwatch.text.search import folded


def admit(keywords: Sequence[str], citation: Citation) -> bool:
    """Whether the title, an author or the venue has any of the keywords. Without keywords, every paper passes."""
    fields = [folded(text) for text in (citation.title, citation.venue, *citation.authors) if text]
    return not keywords or any(_has(text, folded(keyword)) for keyword in keywords for text in fields)


def _has(text: str, keyword: str) -> bool:
    """A keyword in Latin letters must begin a word, so "ice" finds "iceberg" and not "service"."""
    start = "(?<![a-z0-9])" if keyword[:1].isascii() else ""
    return re.search(start + re.escape(keyword), text) is not None
