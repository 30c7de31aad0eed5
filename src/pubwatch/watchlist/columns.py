"""Map the columns of a table to fields."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import zip_longest

from pubwatch.watchlist.addresses import find_addresses, is_address, is_explicit_address, is_orcid

WORD = re.compile(r"[^\W\d_]+")
#: The fields whose heading may be part of a longer one: "Lab website", "Name of researcher", "Tag 2".
PARTIAL_MATCH_FIELDS = ("orcid", "url", "tags", "name", "label")
#: The columns of each field, best first. Only `url`, `orcid` and `tags` have more than one.
Columns = dict[str, list[int]]


def is_header(cells: Sequence[str]) -> bool:
    """Return whether a row is a header. A lone cell must match exactly, or the title "Sites to follow" would count."""
    fields = _match_order() if sum(map(bool, cells)) > 1 else [(field, False) for field in _headings()]
    return any(_find_headings(cells, field, partial) for field, partial in fields)


def named_columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Columns:
    """Return the columns of each field that the header names. The URL column is also recognised by its content."""
    values = dict(enumerate(zip_longest(*rows, fillvalue="")))
    columns: Columns = {}
    taken: set[int] = set()
    order = [*_match_order(partial=False), ("orcid", True), ("url", True), *_match_order(partial=True)]
    for field, partial in order:
        found = [at for at in dict.fromkeys(_find_headings(header, field, partial)) if at not in taken]
        if field == "url":
            # A column of personal pages has more distinct addresses than one of departments' pages.
            sizes = {at: len(set(filter(find_addresses, values.get(at, ())))) for at in found}
            found = sorted(filter(sizes.get, found), key=lambda at: -sizes[at] * partial)
        elif field == "orcid":
            # Beside "ORCID", "ORCID link" is the same person's, and "Supervisor's ORCID" is not.
            found = [at for at in found if field not in columns or header[at].casefold().startswith(field)]
            found = [at for at in found if any(map(is_orcid, values.get(at, ())))]
        elif field == "label":
            found = [at for at in found if _holds_names(values.get(at, ()))]
        if field not in ("url", "orcid", "tags"):
            found = [] if field in columns else found[:1]
        if found:
            columns.setdefault(field, []).extend(found)
            taken.update(found)
    if "url" not in columns:
        url = find_url_column(rows, columns.get("orcid", []))
        columns = {field: ats for field, ats in columns.items() if ats != url} | {"url": url}
    if (label := columns.pop("label", None)) and not columns.keys() & {"name", "given", "family"}:
        columns["name"] = label
    return columns


def describe_columns(header: Sequence[str], columns: Columns) -> str:
    """Say which columns were read for what, and which were not."""
    names = columns.get("given", []) + (columns.get("family") or columns.get("name", []))
    read = (
        ("addresses", columns["url"], " or else "),
        ("ORCID iDs", columns.get("orcid", []), " or else "),
        ("names", names, " and "),
    )
    parts = [
        f"{what} from {joint.join(repr(header[at]) if at < len(header) else f'column {at + 1}' for at in ats)}"
        for what, ats, joint in (*read, ("tags", columns.get("tags", []), " and "))
        if ats
    ]
    used = {at for ats in columns.values() for at in ats}
    unused = ", ".join(repr(heading) for at, heading in enumerate(header) if heading and at not in used)
    return f"Read {', '.join(parts)}." + (f" Not used: {unused}." if unused else "")


def find_url_column(rows: Sequence[Sequence[str]], orcid: Sequence[int]) -> list[int]:
    """Return the column with the most addresses besides the `orcid` columns, or none if only those have any."""
    counts = [(0, 0) if at in orcid else count for at, count in enumerate(_count_addresses(rows))]
    return [] if orcid and not any(max(counts)) else [counts.index(max(counts))]


def find_orcid_column(rows: Sequence[Sequence[str]]) -> list[int]:
    """Return the first column whose addresses are all ORCID iDs, if there is one."""
    columns = (list(filter(is_address, cells)) for cells in zip_longest(*rows, fillvalue=""))
    return [at for at, addresses in enumerate(columns) if addresses and all(map(is_orcid, addresses))][:1]


def _count_addresses(rows: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    """Count, for each column, the cells that are certainly addresses and the cells that may be."""
    columns = zip_longest(*rows, fillvalue="")
    return [(sum(map(is_explicit_address, cells)), sum(map(is_address, cells))) for cells in columns]


def _holds_names(cells: Sequence[str]) -> bool:
    """Return whether most cells are distinct words, and not job titles such as "Senior Lecturer"."""
    filled, ranks = list(filter(None, cells)), set(_words()["ranks"])
    names = {cell for cell in filled if "@" not in cell and set(WORD.findall(cell.casefold())) - ranks}
    return 2 * len(names) > len(filled)


def _match_order(*, partial: bool | None = None) -> list[tuple[str, bool]]:
    order = [(field, False) for field in _headings()] + [(field, True) for field in PARTIAL_MATCH_FIELDS]
    return [each for each in order if partial in (None, each[1])]


def _find_headings(cells: Sequence[str], field: str, partial: bool) -> list[int]:
    """Return the indexes of the cells that equal a heading of the field (or contain one, if `partial`), best first."""
    texts = [" ".join(WORD.findall(cell.casefold())) for cell in cells]
    wordings = [text.split() if partial else [text] for text in texts]
    return [at for heading in _headings()[field] for at, wording in enumerate(wordings) if heading in wording]


@cache
def _headings() -> dict[str, list[str]]:
    return {field: headings for field, headings in _words().items() if field != "ranks"}


@cache
def _words() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("headings.toml").read_text(encoding="utf-8"))
