"""Map the columns of a table to fields."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import zip_longest

from pubwatch.watchlist.addresses import is_address, is_explicit_address

WORD = re.compile(r"[^\W_]+")
#: The fields whose heading may be part of a longer one: "Lab website", "Name of researcher".
PARTIAL_MATCH_FIELDS = ("url", "tags", "name")


def is_header(cells: Sequence[str]) -> bool:
    """Return whether a row is a header. A lone cell must match exactly, or the title "Sites to follow" would count."""
    fields = _match_order() if sum(map(bool, cells)) > 1 else [(field, False) for field in _headings()]
    return any(_find_headings(cells, field, partial) for field, partial in fields)


def named_columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, int]:
    """Return the column of each field that the header names. The URL column is also recognised by its content."""
    counts = address_counts(rows)
    filled = [at for at, (_, count) in enumerate(counts) if count]
    called_url = (at for partial in (False, True) for at in _find_headings(header, "url", partial) if at in filled)
    columns = {"url": next(called_url, counts.index(max(counts)))}
    for field, partial in _match_order():
        for at in _find_headings(header, field, partial):
            if at not in columns.values():
                columns.setdefault(field, at)
    return columns


def address_counts(rows: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    """Count, for each column, the cells that are certainly addresses and the cells that may be."""
    columns = zip_longest(*rows, fillvalue="")
    return [(sum(map(is_explicit_address, cells)), sum(map(is_address, cells))) for cells in columns]


def _match_order() -> list[tuple[str, bool]]:
    return [(field, False) for field in _headings()] + [(field, True) for field in PARTIAL_MATCH_FIELDS]


def _find_headings(cells: Sequence[str], field: str, partial: bool) -> list[int]:
    """Return the indexes of the cells that equal a heading of the field (or contain one, if `partial`), best first."""
    texts = [" ".join(WORD.findall(cell.casefold())) for cell in cells]
    wordings = [text.split() if partial else [text] for text in texts]
    return [at for heading in _headings()[field] for at, wording in enumerate(wordings) if heading in wording]


@cache
def _headings() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("headings.toml").read_text(encoding="utf-8"))
