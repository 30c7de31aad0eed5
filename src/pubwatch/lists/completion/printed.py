"""Finds a record's title and authors in the text of an item."""

import re
from collections.abc import Iterable

from pubwatch.citations.citation import Citation
from pubwatch.text import words as keywords
from pubwatch.text.titles import content_words, letters_only

WORD = re.compile(rf"[^\W_{keywords.UNSPACED}-\uffff]+|\w")  # an ideograph is a word
#: Marks at a title's end that are part of it: "Why?", "(extended abstract)", "C++".
TITLE_END = re.compile(r"[^\w.,;:]{0,3}$")


def find_title(title: str, text: str) -> range | None:
    """Return the position of the title in the text, matching whole words and ignoring case, accents and punctuation."""
    wanted = letters_only(title)
    if not wanted or wanted not in letters_only(text):
        return None
    spelled, starts, ends = "", {}, {}
    for word in WORD.finditer(text):
        starts[len(spelled)] = word.start()
        spelled += letters_only(word[0])
        ends[len(spelled)] = word.end()
    at = next((at for at in starts if at + len(wanted) in ends and spelled.startswith(wanted, at)), None)
    if at is None:
        return None
    start, end = starts[at], ends[at + len(wanted)]
    if not title[0].isalnum() and text.endswith(title[0], 0, start):
        start -= 1
    closing = TITLE_END.findall(title)[0]
    return range(start, end + len(closing) * text.startswith(closing, end))


def is_title_misread(citation: Citation, record: Citation) -> bool:
    """Return whether the item prints the record's title, and its parsed title adds only words of other fields.

    That is false if the item has a subtitle that the record lacks, or if a chapter names the record as its book.
    """
    if not find_title(record.title or "", citation.text):
        return False
    surplus = [word for word in content_words(citation.title or "") if word not in content_words(record.title or "")]
    others = (
        *record.authors,
        *record.editors,
        record.venue,
        record.publisher,
        record.year,
        record.volume,
        record.pages,
    )
    known = _words_of(others)
    return 2 * sum(word in known or word[:3] in known for word in surplus) > len(surplus) or not surplus


def family_name(name: str) -> str:
    """Return the letters of the name's last word that is not a suffix."""
    parts = [
        part for part in map(letters_only, name.split()) if part and part not in keywords.keywords("name", "suffixes")
    ]
    return "".join(parts) if min(name.replace(" ", ""), default="") >= keywords.UNSPACED else "".join(parts[-1:])


def prints_authors(citation: Citation, record: Citation) -> bool:
    """Return whether the item has the family name of each of the record's authors."""
    text = letters_only(citation.text)
    return bool(record.authors) and all(family_name(name) in text for name in record.authors)


def _words_of(values: Iterable[object]) -> set[str]:
    """Return each word and its first letters, so that "J. Geophys. Res." matches the journal's full name."""
    return {word[:size] for value in values if value for word in content_words(str(value)) for size in (1, 3, None)}
