"""Citation keys, as in "li2021tides-k3x9ab".

Users cite these keys, so the algorithm must never change. It therefore has its own transliteration table and uses no
stop words.
"""

import re
import unicodedata
from base64 import b32encode
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from pubwatch.citations.citation import Citation
from pubwatch.citations.names import all_authors, split_names
from pubwatch.formats.records import Record
from pubwatch.metadata.record import is_edited_book

LATIN = str.maketrans(
    dict(zip("øłđðıабвгдезиклмнопрстуфыэі", "olddiabvgdeziklmnoprstufyei", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th", "ж": "zh", "х": "kh", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "shch"}
    | {"ю": "yu", "я": "ya", "ъ": "", "ь": ""}
)
#: A shorter word is mostly an article or a preposition.
SIGNIFICANT_WORD = re.compile(r"[a-z]{4,}")
MAX_LETTERS = 20


def citation_key(citation: Citation) -> str:
    """Build a key from the first author, the year, a word of the title, and a hash that tells similar papers apart.

    An edited book's first editor stands for its author.
    """
    authors = split_names(citation.editors) if is_edited_book(citation) else all_authors(citation)
    family = _fold(authors[0].family if authors else "")
    title = _fold(citation.title or citation.text)
    name = re.sub("[^a-z]", "", family)[:MAX_LETTERS] or "ref"
    word = found[0][:MAX_LETTERS] if (found := SIGNIFICANT_WORD.search(title)) else ""
    return f"{name}{citation.year or ''}{word}-{_digest(family + title)}"


def assign_keys(records: Sequence[Record]) -> list[Record]:
    """Return the records, each with a unique key. The keys do not depend on the order of the records."""
    by_key = defaultdict(list)
    for at, record in enumerate(records):
        by_key[record.key or citation_key(record.citation)].append(at)
    keys: dict[int, str] = {}
    for key, places in by_key.items():
        first, *others = sorted(places, key=lambda at: _precedence(records[at].citation))
        keys[first] = key
        copies: defaultdict[str, int] = defaultdict(int)
        for at in others:  # one title in two venues, or one paper on two pages
            venue = _digest(_fold(records[at].citation.venue or ""))[:3]
            copies[venue] += 1
            keys[at] = f"{key}-{venue}{copies[venue] if copies[venue] > 1 else ''}"
    return [replace(record, key=keys[at]) for at, record in enumerate(records)]


def _precedence(citation: Citation) -> tuple[bool, bool, str, str]:
    """Return a sort key that puts the version of record first, so that it gets the key without a suffix."""
    return citation.type == "preprint", not citation.pages, citation.venue or "", repr(citation)


def _fold(text: str) -> str:
    """Return the text in lower case, without accents, and transliterated where `LATIN` has the letter."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(LATIN)


def _digest(text: str) -> str:
    return b32encode(sha256("".join(filter(str.isalnum, text)).encode()).digest())[:6].decode().lower()
