"""Text as it is searched: without regard to case, accents, dashes or the width of a character."""

import re
import unicodedata

#: The accents that Unicode can take off Latin, Greek and Cyrillic letters.
ACCENT = re.compile("[\u0300-\u036f]")
#: Spaces and dashes, so that "sea ice" finds "sea-ice". No database takes a null character.
GAP = re.compile(r"[\s\0\-\u2010-\u2015]+")
#: A phrase in quotes, or a word.
TERM = re.compile(r'["“”„「『]([^"“”」』]+)["“”」』]|([^ "“”,;、]+)')
MOST_TERMS = 12


def folded(text: str) -> str:
    bare = ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return GAP.sub(" ", unicodedata.normalize("NFC", bare))


def terms_of(query: str) -> list[str]:
    """What a text must all hold, anywhere: scripts without spaces have no words to match."""
    return [phrase or word for phrase, word in TERM.findall(folded(query))][:MOST_TERMS]
