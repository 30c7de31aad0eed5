"""Read a CSV file of labelled pages, as saved by a spreadsheet."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.errors import InputError
from pubwatch.fetch.urls import SCHEME
from pubwatch.text.decoding import decode
from pubwatch.warc.pages import normalise_archived_url
from pubwatch.watchlist.reading import WORKBOOK_STARTS
from pubwatch.watchlist.table import Table, find_table

MAX_BYTES = 20_000_000
MAX_LINES = 200_000
GZIP_START = b"\x1f\x8b"
LABEL_COLUMNS = ("homepage", "label")
LABEL_VALUES = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0", "1,0", "1.00", "1,00"), True),
    **dict.fromkeys(("no", "n", "false", "0", "0.0", "0,0", "0.00", "0,00"), False),
    **dict.fromkeys(("unsure", "?", ""), None),
}


class Label(NamedTuple):
    url: str
    #: The same for all spellings of the page's URL.
    id: bytes
    is_homepage: bool


class Labels(NamedTuple):
    sure: list[Label]
    #: How many rows are labelled unsure, or not at all.
    unsure: int


def read_labels(path: Path) -> Labels:
    """Read the labels. An invalid row raises `InputError`, since skipping it would bias the figures."""
    table = _read_table(path)
    url_column, label_column = (
        _find_column(table.header, ("url",), path),
        _find_column(table.header, LABEL_COLUMNS, path),
    )
    sure: dict[str, Label] = {}
    unsure = 0
    for line, cells in table.rows:
        if cells == table.header:
            continue
        try:
            if not cells or any(cells[len(table.header) :]):
                raise InputError("Its cells do not fit the header: check its quotation marks and delimiters.")
            padded = [*cells, *[""] * len(table.header)]
            label = _parse_label(padded[url_column], padded[label_column])
            if label and sure.setdefault(label.url, label) != label:
                raise InputError(f"{label.url} is labelled both yes and no.")
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        unsure += label is None
    if not any(label.is_homepage for label in sure.values()):
        raise InputError(f"{path} labels no page yes, so there is no recall to measure.")
    return Labels(list(sure.values()), unsure)


def _read_table(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            body = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if body.startswith((*WORKBOOK_STARTS, GZIP_START, b"WARC/")):
        raise InputError(f"{path} is a workbook or an archive: name the labels first, saved as CSV in UTF-8.")
    if len(body) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB, the limit for a file of labels.")
    text = decode(body)
    lines = io.StringIO(text, newline=None).readlines()
    if len(lines) > MAX_LINES:
        raise InputError(f"{path} has more than {MAX_LINES:,} lines, the limit for a file of labels.")
    table = None if "\0" in text else find_table(lines)
    if not table or not table.header:
        raise InputError(f"{path} needs a header row such as url,label and web addresses below it, as CSV in UTF-8.")
    return table


def _find_column(header: Sequence[str], names: Sequence[str], path: Path) -> int:
    indexes = [index for index, cell in enumerate(header) if cell.casefold() in names]
    if len(indexes) != 1:
        raise InputError(f"{path} needs one column named {' or '.join(names)}, and its header is {', '.join(header)}.")
    return indexes[0]


def _parse_label(url: str, word: str) -> Label | None:
    if word.casefold() not in LABEL_VALUES:
        raise InputError(f"{word!r} is no label: write yes, no or unsure.")
    if (is_homepage := LABEL_VALUES[word.casefold()]) is None:
        return None
    if "\N{REPLACEMENT CHARACTER}" in url:
        raise InputError("Its address has letters that cannot be read: save the file as CSV in UTF-8.")
    if not url:
        raise InputError("It has a label but no address.")
    return Label(
        url, parse_address(normalise_archived_url(url if SCHEME.match(url) else f"http://{url}")).id, is_homepage
    )
