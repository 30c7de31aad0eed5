"""A user's keyword filter."""

import re
import unicodedata
from collections.abc import Sequence

from pubwatch.citations import Citation

#: The accents that Unicode can take off Latin, Greek and Cyrillic letters.
ACCENT = re.compile("[\u0300-\u036f]")
#: Spaces and dashes, so that "sea ice" finds "sea-ice".
GAP = re.compile(r"[\s\-\u2010-\u2015]+")


def admit(keywords: Sequence[str], citation: Citation) -> bool:
    """Whether the title, an author or the venue has any of the keywords. Without keywords, every paper passes."""
    fields = [_folded(text) for text in (citation.title, citation.venue, *citation.authors) if text]
    return not keywords or any(_has(text, _folded(keyword)) for keyword in keywords for text in fields)


def _has(text: str, keyword: str) -> bool:
    """A keyword in Latin letters must begin a word, so "ice" finds "iceberg" and not "service"."""
    start = "(?<![a-z0-9])" if keyword[:1].isascii() else ""
    return re.search(start + re.escape(keyword), text) is not None


def _folded(text: str) -> str:
    return GAP.sub(" ", ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))
