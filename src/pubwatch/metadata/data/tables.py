"""Parses CSV with any common delimiter. The header is the first row that names the most fields."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from pubwatch.metadata.data.keys import field_of
from pubwatch.metadata.data.limits import MAX_COLUMNS, MAX_RECORDS, MAX_VALUES
from pubwatch.metadata.data.trees import damaged
from pubwatch.page.limits import check_count

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ",;\t|"
MAX_ROWS_ABOVE_HEADER, SAMPLE_LENGTH = 20, 50_000
#: What keeps a spreadsheet from converting a cell: `'=x`, `="012"`.
PROTECTED = re.compile(r"""'([=+\-@＝＋－＠].*|[\d-]+)|="(.*)\"""", re.S)
#: Follows the last row. If it ends up inside a cell, a quotation mark was never closed.
END = "\ufdd0"
#: Translates a column's name into one that `field_of` may know.
Rename = Callable[[str], str]


def parse_table(text: str, name: str) -> list[object]:
    """Return a dict for each row. A row that no header fits is a list of its cells."""
    check_count(name, sum(map(text.count, DELIMITERS)), MAX_VALUES, "values")
    header, lines = read_table(text, name)
    keys = [f"{key} {at}" if key in header[:at] else key for at, key in enumerate(header)]
    rows: list[object] = []
    for _, cells in lines:
        fits = header and not any(cells[len(header) :])
        rows.append(dict(zip(keys, cells, strict=False)) if fits else cells)
        check_count(name, len(rows), MAX_RECORDS, "rows")
    return rows


def read_table(text: str, name: str, rename: Rename = str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """Return the header, which is empty if there is none, and the rows below it with their line numbers."""
    text = text.replace(END, "")
    sample = text[:SAMPLE_LENGTH]
    delimiter = max(DELIMITERS, key=lambda each: (_find_header(sample, each, rename)[0], sample.count(each)))
    _, header_at, header = _find_header(sample, delimiter, rename)
    check_count(name, len(header), MAX_COLUMNS, "columns")
    rows = islice(_read_rows(text, delimiter, name), header_at + 1, None)
    return header, ((line, cells) for line, cells in rows if any(cells) and cells != header)


def has_header(text: str) -> bool:
    """Return whether one of the first rows names several fields, in cells that are all short enough to be names."""
    headers = (_find_header(text[:SAMPLE_LENGTH], delimiter) for delimiter in DELIMITERS)
    return any(count > 1 and all(len(cell.split()) < 6 for cell in cells) for count, _, cells in headers)


def _reader(text: str, delimiter: str) -> "Reader":
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)


def _find_header(sample: str, delimiter: str, rename: Rename = str) -> tuple[int, int, list[str]]:
    """Return how many fields the header names, its position and its cells."""
    best: tuple[int, int, list[str]] = (0, -1, [])
    for at, row in enumerate(islice(_reader(sample, delimiter), MAX_ROWS_ABOVE_HEADER)):
        fields = {field_of(rename(cell))[0] for cell in row} - {""}
        if len(fields) > best[0] and (len(fields) > 1 or fields & {"title", "reference"}):
            best = len(fields), at, [_clean(cell) for cell in row]
    return best


def _read_rows(text: str, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader, line = _reader(f"{text}\n{END}", delimiter), 1
    try:
        for row in reader:
            if row == [END]:
                return
            if row and row[-1].endswith(END):
                break
            yield line, [_clean(cell) for cell in row]
            line = reader.line_num + 1
    except csv.Error:
        raise damaged(name, "CSV", line, "a cell is too long, or its quotation mark is never closed") from None
    raise damaged(name, "CSV", line, "a quotation mark is never closed")


def _clean(cell: str) -> str:
    found = PROTECTED.fullmatch(cell := cell.strip())
    return found[1] or found[2] or "" if found else cell
