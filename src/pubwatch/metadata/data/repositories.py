"""Reads a repository's CSV, in which columns have Dublin Core's names (DSpace), EPrints' or ordinary ones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from pubwatch.citations.identifiers import find_arxiv, find_doi
from pubwatch.errors import InputError
from pubwatch.metadata.data.keys import field_of
from pubwatch.metadata.data.tables import read_table

#: "dc.title", "dc.contributor.author[en_US]", "oaire.citation.volume".
QUALIFIED = re.compile(r"(?:dc|dcterms|local|oaire|datacite|prism)[.:]([\w.]+)(?:\[[^\]]*\])?")
#: For each key of a record, the Dublin Core elements that give it. The first that is filled is used.
DUBLIN_CORE = {
    "title": ("title",),
    "authors": ("contributor.author", "creator", "contributor"),
    "editors": ("contributor.editor",),
    "date": ("date.issued", "issued", "date"),
    "venue": ("relation.journal", "citation.title", "relation.ispartof", "ispartof", "source.title"),
    "volume": ("citation.volume", "source.volume", "identifier.volume", "volume"),
    "issue": ("citation.issue", "source.issue", "identifier.issue"),
    "first page": ("citation.startpage",),
    "last page": ("citation.endpage",),
    "publisher": ("publisher",),
    "type": ("type",),
    "doi": ("identifier.doi", "relation.doi", "doi"),
    "arxiv": ("identifier.arxiv",),
    "identifier": ("identifier", "identifier.uri", "identifier.other", "identifier.citation", "relation.isversionof"),
}
#: The same for EPrints. Its versions write "creators_name.family" or "creators.name.family".
EPRINTS = {
    "title": ("title",),
    "authors": ("creators_name", "creators"),
    "editors": ("editors_name", "editors"),
    "date": ("date",),
    "venue": ("publication", "book_title", "event_title"),
    "volume": ("volume",),
    "issue": ("number",),
    "pages": ("pagerange",),
    "publisher": ("publisher", "institution"),
    "type": ("type",),
    "doi": ("doi",),
    "identifier": ("id_number", "official_url"),
}
EPRINTS_TYPES = {"book_section": "chapter", "conference_item": "conference", "monograph": "report"}
EPRINTS_ID = "eprintid"
KEYS = {column: key for schema in (DUBLIN_CORE, EPRINTS) for key, columns in schema.items() for column in columns}
#: DSpace follows a name with its authority key and a confidence: "Lima, Ana::0f3c::600".
AUTHORITY = re.compile(r"::[^|]*::-?\d+$")

#: The values of each column. Only a name's parts have empty ones, which keep the others in step.
Values = defaultdict[str, list[str]]
Numbered = Iterator[tuple[int, list[str]]]


def iter_records(text: str, name: str) -> Iterator[tuple[int, dict[str, object] | None]]:
    """Yield each record with the number of its line. A row with more cells than the header gives None."""
    header, rows = read_table(text, name, _key_of)
    columns = [_column(cell) for cell in header]
    if not any(field_of(_key_of(cell))[0] in ("title", "name") for cell in header):
        raise InputError(f"{name} has no column for the title, such as title or dc.title.")
    if EPRINTS_ID in columns or "creators_name_family" in columns:
        yield from ((line, _eprints_record(values)) for line, values in _join_rows(columns, rows))
        return
    is_dublin_core = any(QUALIFIED.fullmatch(cell.lower()) and _key_of(cell) == "title" for cell in header)
    for line, cells in rows:
        if any(cells[len(header) :]):
            yield line, None
        elif is_dublin_core:
            yield line, _record(_split_cells(columns, cells), DUBLIN_CORE)
        else:
            yield line, {key: cell for key, cell in reversed([*zip(header, cells, strict=False)]) if cell}


def _column(cell: str) -> str:
    """Return a column's name without its schema and language."""
    name = cell.strip().lower()
    return found[1] if (found := QUALIFIED.fullmatch(name)) else re.sub(r"[. ]", "_", name)


def _key_of(cell: str) -> str:
    return KEYS.get(_column(cell), cell)


def _split_cells(columns: Sequence[str], cells: Sequence[str]) -> Values:
    """DSpace has a column for each language of an element, and parts the values in a cell by two bars."""
    values: Values = defaultdict(list)
    for column, cell in zip(columns, cells, strict=False):
        if cell and column in KEYS:
            values[column] += filter(None, (AUTHORITY.sub("", part.strip()) for part in cell.split("||")))
    return values


def _join_rows(columns: Sequence[str], rows: Numbered) -> Iterator[tuple[int, Values]]:
    """EPrints gives a record a further row for each further author. That row has no title, and the same id or none."""
    values: Values = defaultdict(list)
    start, id_ = 0, ""
    for line, cells in rows:
        row = dict(zip(columns, cells, strict=False))
        is_continued = row[EPRINTS_ID] == id_ if row.get(EPRINTS_ID) else not row.get("title")
        if not (start and is_continued):
            if start:
                yield start, values
            values, start, id_ = defaultdict(list), line, row.get(EPRINTS_ID, "")
        for column, cell in row.items():
            if cell or column.endswith(("_family", "_given")):
                values[column].append(cell)
    if start:
        yield start, values


def _eprints_record(values: Values) -> dict[str, object]:
    for role in ("creators_name", "editors_name"):
        parts = zip_longest(values[f"{role}_family"], values[f"{role}_given"], fillvalue="")
        values[role] += [f"{family}, {given}" if given else family for family, given in parts if family]
    values["type"] = [EPRINTS_TYPES.get(each, each) for each in values["type"]]
    return _record(values, EPRINTS)


def _record(values: Values, schema: dict[str, tuple[str, ...]]) -> dict[str, object]:
    filled = {key: found for key, names in schema.items() if (found := next(filter(None, map(values.get, names)), []))}
    record: dict[str, object] = {key: found[0] for key, found in filled.items() if key != "identifier"}
    record |= {key: [{"literal": name} for name in filled[key]] for key in ("authors", "editors") if key in filled}
    identifiers = " ".join(chain.from_iterable(values[column] for column in schema["identifier"]))
    return {"doi": find_doi(identifiers, ()), "arxiv": find_arxiv(identifiers, ())} | record
