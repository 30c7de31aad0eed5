"""Citation keys, as in "li2021tides-k3x9ab".

People cite by these, so the recipe must never change. That is why it has its own table of letters and no stop words.
"""

import re
import unicodedata
from base64 import b32encode
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from pubwatch.citations.citation import Citation
from pubwatch.citations.names import all_authors
from pubwatch.formats.records import Record

LATIN = str.maketrans(
    dict(zip("øłđðıабвгдезиклмнопрстуфыэі", "olddiabvgdeziklmnoprstufyei", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th", "ж": "zh", "х": "kh", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "shch"}
    | {"ю": "yu", "я": "ya", "ъ": "", "ь": ""}
)
#: A shorter word is mostly an article or a preposition.
TELLING_WORD = re.compile(r"[a-z]{4,}")
MOST_LETTERS = 20


def key_of(citation: Citation) -> str:
    """The first author, the year and a word of the title, and then a digest that tells such papers apart."""
    authors = all_authors(citation)
    family = _plain(authors[0].family if authors else "")
    title = _plain(citation.title or citation.text)
    name = re.sub("[^a-z]", "", family)[:MOST_LETTERS] or "ref"
    word = found[0][:MOST_LETTERS] if (found := TELLING_WORD.search(title)) else ""
    return f"{name}{citation.year or ''}{word}-{_digest(family + title)}"


def keyed(records: Sequence[Record]) -> list[Record]:
    """The records, each with a key of its own. Their order plays no part in it."""
    rivals = defaultdict(list)
    for at, record in enumerate(records):
        rivals[record.key or key_of(record.citation)].append(at)
    keys: dict[int, str] = {}
    for key, places in rivals.items():
        first, *others = sorted(places, key=lambda at: _precedence(records[at].citation))
        keys[first] = key
        copies: defaultdict[str, int] = defaultdict(int)
        for at in others:  # one title in two venues, or one paper on two pages
            venue = _digest(_plain(records[at].citation.venue or ""))[:3]
            copies[venue] += 1
            keys[at] = f"{key}-{venue}{copies[venue] if copies[venue] > 1 else ''}"
    return [replace(record, key=keys[at]) for at, record in enumerate(records)]


def _precedence(citation: Citation) -> tuple[bool, bool, str, str]:
    """The version of record has the plain key."""
    return citation.type == "preprint", not citation.pages, citation.venue or "", repr(citation)


def _plain(text: str) -> str:
    """In lower case, without accents, and in Latin letters where that takes only a table."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(LATIN)


def _digest(text: str) -> str:
    return b32encode(sha256("".join(filter(str.isalnum, text)).encode()).digest())[:6].decode().lower()
