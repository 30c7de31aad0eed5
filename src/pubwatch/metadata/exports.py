"""Reads every record of a repository's export. Unlike a page's data file, it is known to hold only publications."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pubwatch.citations.citation import Citation
from pubwatch.errors import InputError
from pubwatch.metadata.bibtex import ANY_TYPE, iter_bibtex
from pubwatch.metadata.data import repositories
from pubwatch.metadata.data.entries import Entry, Findings, group_fields
from pubwatch.metadata.data.mapping import map_entry
from pubwatch.metadata.data.ris import iter_ris
from pubwatch.metadata.data.trees import parse_json

#: The start of an entry such as "@dataset{", whose type the BibTeX reader would skip.
OTHER_TYPE = re.compile(rf"(?im)^[ \t]*@(?!(?:{ANY_TYPE}|string|comment|preamble)\b)\w+(?=\s*[{{(])")
NO_TITLE = "it has no title"


class Unreadable(NamedTuple):
    #: "line 12" or "record 3".
    place: str
    reason: str


def read_export(text: str, format: str, name: str) -> Iterator[Citation | Unreadable]:
    """Yield a result for each record of "bibtex", "ris", "json" or "csv". Raise `InputError` for a damaged file."""
    if format == "bibtex":
        for line, raw in iter_bibtex(OTHER_TYPE.sub("@misc", text)):
            reason = NO_TITLE if raw else "it lacks a brace, a comma or an equals sign"
            yield (raw and raw.citation()) or Unreadable(f"line {line}", reason)
    elif format == "json":
        for number, item in enumerate(_list_items(text, name), 1):
            yield (isinstance(item, dict) and _citation(item)) or Unreadable(f"record {number}", NO_TITLE)
    else:
        for line, record in iter_ris(text, name) if format == "ris" else repositories.iter_records(text, name):
            reason = "it has more cells than the header" if record is None else NO_TITLE
            yield (record and _citation(record)) or Unreadable(f"line {line}", reason)


def _list_items(text: str, name: str) -> Iterator[object]:
    """CSL-JSON is an array, which some programs put under "items". JSON Lines is a row of objects."""
    for value in parse_json(text, name, max_values=len(text)):
        items = value.get("items", value) if isinstance(value, dict) and "title" not in value else value
        if not isinstance(items, list | dict):
            raise InputError(f"{name} is JSON, but no list of records.")
        yield from items if isinstance(items, list) else [items]


def _citation(record: Mapping[str, object]) -> Citation | None:
    entry = Entry(record, group_fields(record), (), 0)
    citation = map_entry(entry, Findings(), lambda address: address if "://" in address else None)
    return citation if citation and citation.title else None
