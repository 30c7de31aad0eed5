"""Normalise text for searching, ignoring case, accents, dashes, kinds of apostrophe and character width."""

import re
import unicodedata

from pubwatch.text.words import UNSPACED

#: The combining accents of Latin, Greek and Cyrillic letters.
ACCENT = re.compile("[\u0300-\u036f]")
APOSTROPHE = re.compile("[‘’‛ʼʻ`´′]")
#: Letters that Unicode does not decompose into a plain letter and an accent.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ŧ": "t", "æ": "ae", "œ": "oe", "þ": "th"}
)
#: Spaces and dashes, so that "sea ice" finds "sea-ice". Also the null character, which databases reject.
GAP = re.compile(r"[\s\0\-\u2010-\u2015]+")
#: Any character that may part words. Those among them that are vowel signs, as in Hindi, do not.
NOT_ALPHANUMERIC = re.compile(r"[^\w ]|_")
#: The scripts without spaces between words: Thai and Lao, Burmese, Khmer, and Chinese, Japanese and Korean.
UNSPACED_LETTERS = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff{UNSPACED}-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff"
UNSPACED_RUN = re.compile(f"[{UNSPACED_LETTERS}][ {UNSPACED_LETTERS}]*")
#: A phrase in quotes, or a word.
TERM = re.compile(r'["“”„「『]([^"“”」』]+)["“”」』]|([^\s"“”,;、]+)')
MAX_TERMS = 12


def fold(text: str) -> str:
    bare = ACCENT.sub("", unicodedata.normalize("NFKD", APOSTROPHE.sub("'", text)).casefold())
    return GAP.sub(" ", unicodedata.normalize("NFC", bare.translate(PLAIN_LETTERS)))


def split_words(text: str) -> list[str]:
    """Return the folded words without punctuation. A run of a script that has no spaces is one word."""
    bare = NOT_ALPHANUMERIC.sub(lambda found: found[0] if unicodedata.category(found[0])[0] == "M" else " ", fold(text))
    return UNSPACED_RUN.sub(lambda run: f" {run[0].replace(' ', '')} ", bare).split()


def is_unspaced(word: str) -> bool:
    return UNSPACED_RUN.match(word) is not None


def parse_query(query: str) -> list[str]:
    """Split a query into folded words and phrases, to be matched as substrings."""
    return [phrase or word for phrase, word in TERM.findall(fold(query))][:MAX_TERMS]
