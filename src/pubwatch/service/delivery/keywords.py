"""A user's keyword filter."""

import re
from collections.abc import Sequence

from pubwatch.citations import Citation
from pubwatch.text.search import fold


def matches(keywords: Sequence[str], citation: Citation) -> bool:
    """Return whether the title, an author or the venue contains a keyword. No keywords match every paper."""
    owner = citation.owner if citation.omits_owner else None
    names = citation.authors or citation.editors
    fields = [fold(text) for text in (citation.title, citation.venue, owner, *names) if text]
    return not keywords or any(_contains(text, fold(keyword)) for keyword in keywords for text in fields)


def _contains(text: str, keyword: str) -> bool:
    """Search for a keyword. A Latin one must begin a word, so "ice" finds "iceberg" but not "service"."""
    start = "(?<![a-z0-9])" if keyword[:1].isascii() else ""
    return re.search(start + re.escape(keyword), text) is not None
