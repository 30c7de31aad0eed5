"""Normalise text for searching, ignoring case, accents, dashes and character width."""

import re
import unicodedata

#: The combining accents of Latin, Greek and Cyrillic letters.
ACCENT = re.compile("[\u0300-\u036f]")
#: Spaces and dashes, so that "sea ice" finds "sea-ice". Also the null character, which databases reject.
GAP = re.compile(r"[\s\0\-\u2010-\u2015]+")
#: A phrase in quotes, or a word.
TERM = re.compile(r'["“”„「『]([^"“”」』]+)["“”」』]|([^ "“”,;、]+)')
MAX_TERMS = 12


def fold(text: str) -> str:
    bare = ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return GAP.sub(" ", unicodedata.normalize("NFC", bare))


def parse_query(query: str) -> list[str]:
    """Split a query into terms. Callers match them as substrings, since some scripts have no spaces between words."""
    return [phrase or word for phrase, word in TERM.findall(fold(query))][:MAX_TERMS]
