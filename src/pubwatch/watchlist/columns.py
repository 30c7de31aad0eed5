"""Which column of a table holds what."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import zip_longest

from pubwatch.watchlist.addresses import is_address, is_plain_address

WORD = re.compile(r"[^\W_]+")
#: The fields that a longer heading can name too: "Lab website", "Name of researcher".
LOOSELY_NAMED = ("url", "tags", "name")


def is_header(cells: Sequence[str]) -> bool:
    """A single cell must be a heading and no more, or "Sites to follow" would be one."""
    fields = _namings() if sum(map(bool, cells)) > 1 else [(field, False) for field in _headings()]
    return any(_headed(cells, field, loosely) for field, loosely in fields)


def named_columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, int]:
    """The column of each field that the header names. That of the addresses is known by its content too."""
    counts = address_counts(rows)
    filled = [at for at, (_, count) in enumerate(counts) if count]
    called_url = (at for loosely in (False, True) for at in _headed(header, "url", loosely) if at in filled)
    columns = {"url": next(called_url, counts.index(max(counts)))}
    for field, loosely in _namings():
        for at in _headed(header, field, loosely):
            if at not in columns.values():
                columns.setdefault(field, at)
    return columns


def address_counts(rows: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    """For each column, how many cells are plainly addresses, and how many may be."""
    columns = zip_longest(*rows, fillvalue="")
    return [(sum(map(is_plain_address, cells)), sum(map(is_address, cells))) for cells in columns]


def _namings() -> list[tuple[str, bool]]:
    return [(field, False) for field in _headings()] + [(field, True) for field in LOOSELY_NAMED]


def _headed(cells: Sequence[str], field: str, loosely: bool) -> list[int]:
    """The places of the cells that are headings for a field, or loosely that hold one, the best first."""
    texts = [" ".join(WORD.findall(cell.casefold())) for cell in cells]
    wordings = [text.split() if loosely else [text] for text in texts]
    return [at for heading in _headings()[field] for at, wording in enumerate(wordings) if heading in wording]


@cache
def _headings() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("headings.toml").read_text(encoding="utf-8"))
