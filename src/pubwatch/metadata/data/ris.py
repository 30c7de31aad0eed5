"""Parses RIS into records with the keys that the other formats use."""

import re
from collections.abc import Iterator, Mapping

from pubwatch.metadata.data.limits import MAX_RECORDS
from pubwatch.metadata.data.trees import damaged
from pubwatch.page.limits import check_count

#: "TI  - Tides". Editors strip the space after the last tag's dash, and some programs write one before it, not two.
TAG = re.compile(r"[ \t]*([A-Z][A-Z0-9])\s{1,3}[-–—](?:\s|$)(.*)")
#: For each key, its tags. The first that a record has is used.
KEYS = {
    "entry type": ("TY",),
    "title": ("TI", "T1", "CT", "BT"),
    "authors": ("AU", "A1"),
    "editors": ("ED", "A2"),
    "translators": ("A4",),
    "edition": ("ET",),
    "year": ("PY", "Y1"),
    "date": ("DA", "Y1", "PY"),
    "venue": ("T2", "JF", "JO", "BT", "JA", "J2", "C3"),
    "volume": ("VL",),
    "issue": ("IS",),
    "first page": ("SP",),
    "last page": ("EP",),
    "publisher": ("PB",),
    "doi": ("DO",),
    "arxiv": ("AN",),
    "url": ("UR",),
    "pdf": ("L1",),
    "note": ("N1",),
    "genre": ("M3",),
}
#: The tags that mean something else in some types. An edited book has its editors in AU, and a conference its sponsors
#: in A4.
BOOK_KEYS = {"editors": ("ED", "A3", "A2")}
CONFERENCE_KEYS = {"venue": ("C3", *KEYS["venue"]), "translators": ()}
KEYS_BY_TYPE: dict[str, Mapping[str, tuple[str, ...]]] = {
    "BOOK": BOOK_KEYS,
    "EBOOK": BOOK_KEYS,
    "EDBOOK": {"authors": (), "editors": ("AU", "A1", "ED", "A3", "A2")},
    "CONF": CONFERENCE_KEYS,
    "CPAPER": CONFERENCE_KEYS,
}
PEOPLE = ("authors", "editors", "translators")


def parse_ris(text: str, name: str) -> list[object]:
    records: list[object] = []
    for _, record in iter_ris(text, name):
        records.append(record)
        check_count(name, len(records), MAX_RECORDS, "records")
    return records


def iter_ris(text: str, name: str) -> Iterator[tuple[int, dict[str, object]]]:
    """Yield each record with the number of its first line."""
    tags: dict[str, list[list[str]]] = {}  # each value as its lines
    value: list[str] = []
    start = 0
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        found = TAG.match(line)
        if not found:
            value.append(line)
        elif found[1] == "TY" and tags:
            break
        elif found[1] == "ER" and tags:
            yield start, _record(tags)
            tags = {}
        elif found[1] == "TY" or tags:
            start = start if tags else number
            tags.setdefault(found[1], []).append(value := [found[2]])
        elif found[1] in KEYS["title"]:
            raise damaged(name, "RIS", number, "a record does not begin with TY")
    if tags:
        raise damaged(name, "RIS", start, "a record does not end with ER")


def _record(tags: dict[str, list[list[str]]]) -> dict[str, object]:
    record: dict[str, object] = {}
    for key, names in {**KEYS, **KEYS_BY_TYPE.get(tags["TY"][0][0].strip().upper(), {})}.items():
        if values := [" ".join(lines).strip() for lines in next(filter(None, map(tags.get, names)), [])]:
            record[key] = [{"literal": name} for name in values] if key in PEOPLE else values[0]
    return record
