"""Walks parsed data and finds what may be a publication: records, whole references, and strings of markup."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from pubwatch.metadata.bibtex import has_bibtex
from pubwatch.metadata.data.keys import field_of, kinds_of, split_key
from pubwatch.metadata.data.limits import MAX_DEPTH, MAX_RECORDS
from pubwatch.metadata.data.people import name_of
from pubwatch.metadata.data.trees import too_deep
from pubwatch.metadata.data.values import is_address, plain_text, raw_text
from pubwatch.metadata.record import YEAR
from pubwatch.page.limits import check_count
from pubwatch.text.words import LIST_KINDS, UNSPACED

Labels = tuple[str, ...]

BLOCK_OF_HTML = re.compile(r"(?i)<(?:li|p|div|tr|h[1-6]|dd|br|article|section)\b[^<>]*>")
BLOCK_OF_MARKDOWN = re.compile(r"(?m)^[ \t]*(?:#{1,6}|[-*+]|\d+\.) +\S")
#: Punctuation after a name or a title, which a sentence of prose has less often.
FIELD_BREAK = re.compile(r"[.,;:] |[，、．。「“\"(（]")
CODE = re.compile(r"=>|[=!]==|\);|;\}|\{[\w-]+:")
MIN_FIELD_BREAKS, MAX_REFERENCE_LENGTH, MAX_LABELS = 3, 1500, 8
MAX_BLOCKS_IN_REFERENCE = 4
VENUES = ("journal", "conference", "venue")


@dataclass(frozen=True, slots=True)
class Entry:
    """One record or reference."""

    record: Mapping[str, object]
    #: Its values by field, the best first.
    fields: Mapping[str, list[object]]
    #: The file's name, and the keys and titles of the groups around it, outermost first.
    labels: Labels
    #: The same number for the entries of one list.
    group: int

    def text(self, *names: str) -> str:
        return next(filter(None, (plain_text(value) for name in names for value in self.fields.get(name, ()))), "")


@dataclass(slots=True)
class Findings:
    entries: list[Entry] = field(default_factory=list)
    #: The format ("html", "markdown" or "bibtex"), text and labels of each string that holds a document.
    documents: list[tuple[str, str, Labels]] = field(default_factory=list)
    #: Names of people and of venues by their ids.
    people: dict[str, str] = field(default_factory=dict)
    venues: dict[str, str] = field(default_factory=dict)


def find_entries(values: Iterable[tuple[str, object]], label: str, name: str) -> Findings:
    """Search values, each with its key. `label` is the file's own name, and `name` what errors call it."""
    walk = _Walk(name)
    for number, (key, value) in enumerate(values):
        walk.visit(value, _under((label,), key), -1 - number, 0)
    return walk.found


def group_fields(record: Mapping[str, object]) -> dict[str, list[object]]:
    fields = defaultdict(list)
    for key in sorted(record, key=lambda key: field_of(key)[1]):
        if record[key] and record[key] is not True:
            fields[field_of(key)[0]].append(record[key])
    return dict(fields)


def is_phrase(text: str, count: int) -> bool:
    """Return whether a text has this many words. Two characters of a script without spaces count as one."""
    return len(text.split()) + (0 if text.isascii() else sum(each >= UNSPACED for each in text) // 2) >= count


def looks_like_reference(text: str) -> bool:
    return bool(YEAR.search(text)) and _has_fields(text)


def _has_fields(text: str) -> bool:
    """Return whether a text is words with the punctuation of a reference, and not code or coordinates."""
    if len(text) > MAX_REFERENCE_LENGTH or not is_phrase(text, 6) or CODE.search(text):
        return False
    return len(FIELD_BREAK.findall(text)) >= MIN_FIELD_BREAKS and 3 * sum(map(str.isalpha, text)) > len(text)


def nearest_kinds(labels: Labels) -> tuple[str, frozenset[str]]:
    """Return the innermost label that says what its list holds, and what that is."""
    return next(((label, kinds) for label in reversed(labels) if (kinds := kinds_of(label))), ("", frozenset()))


def _under(labels: Labels, *more: str) -> Labels:
    return (*labels, *(label for label in more if label and len(label) < 200))[-MAX_LABELS:]


class _Walk:
    def __init__(self, name: str) -> None:
        self.name, self.found = name, Findings()

    def visit(self, value: object, labels: Labels, group: int, depth: int) -> None:
        if depth > MAX_DEPTH + 2:  # a script's deepest literal may name a flat one
            raise too_deep(self.name)
        if isinstance(value, str):
            self._visit_text(value, labels, group, is_listed=False)
        elif isinstance(value, dict):
            self._visit_object(value, labels, group, depth)
        elif isinstance(value, list) and not (depth and self._visit_row(value, labels, group)):
            for each in value:
                if isinstance(each, str):
                    self._visit_text(each, labels, id(value), is_listed=True)
                else:
                    self.visit(each, labels, id(value), depth + 1)

    def _add(self, record: Mapping[str, object], labels: Labels, group: int) -> None:
        self.found.entries.append(Entry(record, group_fields(record), labels, group))
        check_count(self.name, len(self.found.entries), MAX_RECORDS, "records")

    def _visit_text(self, text: str, labels: Labels, group: int, *, is_listed: bool) -> None:
        if len(text) < 8 or (" " not in text and text.isascii() and "<" not in text):
            return
        blocks = len(BLOCK_OF_HTML.findall(text))
        if "@" in text and has_bibtex(text):
            self.found.documents.append(("bibtex", text, labels))
        elif not blocks and "\n" in text and len(BLOCK_OF_MARKDOWN.findall(text)) > 1:
            self.found.documents.append(("markdown", text, labels))
        elif blocks > (MAX_BLOCKS_IN_REFERENCE if is_listed else 0):
            self.found.documents.append(("html", text, labels))
        elif is_listed or nearest_kinds(labels[1:])[1] & LIST_KINDS:
            lines = [line for line in text.split("\n") if line.strip()]
            are_several = len(lines) > 1 and all(map(looks_like_reference, lines))
            for reference in lines if are_several else [text]:
                if self._is_reference(plain_text(reference), labels if is_listed else ()):
                    self._add({"reference": reference}, labels, group)

    def _is_reference(self, text: str, labels: Labels) -> bool:
        if looks_like_reference(text):
            return True
        is_in_list = bool(labels and kinds_of(labels[-1]) & LIST_KINDS)
        return is_in_list and _has_fields(text)

    def _visit_row(self, values: Iterable[object], labels: Labels, group: int) -> bool:
        """Take values without known keys, such as `["Tides", "A. Lima", "Seas", 2020]`, as one reference."""
        cells = list(values)
        if not 2 < len(cells) < 16 or not any(isinstance(cell, str) and is_phrase(cell, 3) for cell in cells):
            return False
        if any(isinstance(each, dict | list) for cell in cells if isinstance(cell, list) for each in cell):
            return False
        if any(isinstance(cell, dict) for cell in cells):
            return False
        texts = list(filter(None, map(raw_text, cells)))
        printed = [text for text in texts if not is_address(text) and len(text) < 400]
        reference = ". ".join(text.rstrip(".") for text in printed)
        if any(map(looks_like_reference, printed)) or not looks_like_reference(plain_text(reference)):
            return False
        self._add({"reference": reference, "url": list(filter(is_address, texts))}, labels, group)
        return True

    def _visit_object(self, record: dict[str, object], labels: Labels, group: int, depth: int) -> None:
        fields = group_fields(record)
        entry = Entry(record, fields, labels, group)
        self._index(entry)
        nested = {key: value for key, value in record.items() if _holds_records(key, value)}
        is_group = bool(nested)
        # A site's settings have a title and an author too, beside the list.
        has_source = not any(kinds_of(key) & LIST_KINDS and not _is_named(each) for key, each in nested.items())
        has_source &= any(entry.text(name) for name in (*VENUES, "doi")) or _has_authors(entry)
        if entry.text("title", "name") and (
            (has_source and ("title" in fields or not is_group)) if is_group else _has_details(entry)
        ):
            self._add(record, labels, group)
        elif has_source and not is_group and not entry.text("reference") and is_phrase(labels[-1], 4):
            self._add({**record, "title": labels[-1]}, labels[:-1], group)  # it is filed under its title
        elif not is_group and self._has_reference(entry):
            self._add(record, labels, group)
        elif not is_group and _has_authors(entry) and (title := _guess_title(entry)):
            self._add({**record, "title": title}, labels, group)
        elif is_group or has_source or entry.text("title") or not self._visit_row(record.values(), labels, group):
            inner = _under(labels, *map(entry.text, ("id", "type", "category", "name", "title", "year")))
            for key, value in record.items():
                if isinstance(value, str):
                    self._index_name(key, value, labels)
                if field_of(key)[0] not in ("ignored", "bibtex") or isinstance(value, list | dict):
                    # A wrapper such as {"node": {...}} leaves its record in the outer list.
                    self.visit(value, _under(inner, key), id(record) if len(record) > 1 else group, depth + 1)

    def _has_reference(self, entry: Entry) -> bool:
        if any(has_bibtex(raw_text(value)) for value in entry.fields.get("bibtex", ())):
            return len(entry.fields) > 1
        texts = [raw_text(value) for value in entry.fields.get("reference", ())]
        is_one = texts and len(BLOCK_OF_HTML.findall(texts[0])) <= MAX_BLOCKS_IN_REFERENCE
        is_one = is_one and not any(isinstance(value, list) for value in entry.fields["reference"])
        return bool(is_one) and self._is_reference(entry.text("reference"), entry.labels)

    def _index(self, entry: Entry) -> None:
        if ("name" in entry.fields or "family" in entry.fields) and "authors" not in entry.fields:
            key = entry.text("id")
            self._index_name(key or entry.labels[-1], name_of(entry.record), entry.labels if key else entry.labels[:-1])

    def _index_name(self, key: str, name: str, labels: Labels) -> None:
        table = field_of("".join(split_key(labels[-1])).removesuffix("s"))[0] if labels else ""
        if not name or len(name) > 200 or is_address(name):
            return
        if table in VENUES:
            self.found.venues[key] = name
        elif table in ("authors", "coauthors") or (labels and "people" in kinds_of(labels[-1])):
            self.found.people[key] = name
        elif " " in name and not key.isdecimal() and " " not in key:
            self.found.people.setdefault(key, name)


def _has_authors(entry: Entry) -> bool:
    return "authors" in entry.fields or "coauthors" in entry.fields


def _is_named(value: object) -> bool:
    return isinstance(value, dict) and bool(plain_text(value))


def _guess_title(entry: Entry) -> str:
    """Return the first phrase under an unknown key, if the record has a venue but no key for its title."""
    if not entry.text(*VENUES) or any(field_of(key)[0] == "title" for key in entry.record):
        return ""
    texts = (plain_text(value) for key, value in entry.record.items() if not field_of(key)[0] and key != "source")
    return next((text for text in texts if is_phrase(text, 3) and len(text) < 300 and not is_address(text)), "")


def _has_details(entry: Entry) -> bool:
    """Return whether a titled object is more than a heading over one long text."""
    texts = (value for value in entry.record.values() if isinstance(value, str))
    return _has_authors(entry) or not any(
        len(BLOCK_OF_HTML.findall(text)) > MAX_BLOCKS_IN_REFERENCE or len(BLOCK_OF_MARKDOWN.findall(text)) > 1
        for text in texts
    )


def _holds_records(key: str, value: object, depth: int = 0) -> bool:
    """Return whether a value is a list or a table of records or references, rather than of authors or links."""
    if not isinstance(value, list | dict) or field_of(key)[0] in (
        "authors",
        "coauthors",
        "editors",
        "translators",
        "title",
    ):
        return False
    if depth > 3:
        return True
    if isinstance(value, dict):
        names = {field_of(each)[0] for each, filled in value.items() if filled}
        if names & {"title", "name", "reference"} and names & {"authors", "coauthors", "year", "date", "doi", *VENUES}:
            return True
        if depth and any(
            looks_like_reference(plain_text(value[each])) for each in value if field_of(each)[0] == "reference"
        ):
            return True
        return any(_holds_records(each, inner, depth + 1) for each, inner in value.items())
    return any(
        looks_like_reference(plain_text(each)) if isinstance(each, str) else _holds_records("", each, depth + 1)
        for each in value
    )
