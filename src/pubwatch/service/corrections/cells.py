"""Turn edited cells into the fields of a citation. This reverses `formats.spreadsheet`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pubwatch.citations import Citation
from pubwatch.citations.citation import STANDALONE, LinkKind, Resource
from pubwatch.citations.names import all_authors, parse_authors, split_names
from pubwatch.citations.names.author_list import SEMICOLON
from pubwatch.errors import InputError
from pubwatch.formats.records import normalise
from pubwatch.formats.spreadsheet import FRAGILE_NUMBER, LINK_COLUMNS
from pubwatch.service.corrections.validation import MAX_NAMES_LENGTH, clean, set_byline


def parse_cell(column: str, cell: str, citation: Citation) -> dict[str, object]:
    """Return the fields that a cell sets. Raises `InputError` if it is not valid."""
    if column == "authors":
        return _parse_byline(cell, citation)
    if column in ("editors", "translators"):
        return {column: clean(column, _parse_names(cell, _by_inverted(getattr(citation, column)))[0])}
    if column in LINK_COLUMNS:
        return {"links": _replace_link(citation.links, LINK_COLUMNS[column], clean("url", cell))}
    if column in ("volume", "issue", "pages", "article_number"):
        bare = cell.removeprefix("no. ")
        cell = bare if FRAGILE_NUMBER.fullmatch(bare) else cell.replace("–", "-")
    fields = {column: clean(column, cell)}
    # The venue of a book or thesis may be its publisher, and is then exported in that column alone.
    if column in ("publisher", "venue") and citation.venue and (shown := normalise(citation)).type in STANDALONE:
        if column == "publisher" and not shown.venue:
            fields["venue"] = fields["publisher"]
        elif column == "venue":
            fields["publisher"] = shown.publisher
    return fields


def _replace_link(links: Sequence[Resource], kind: LinkKind, url: str | None) -> tuple[Resource, ...]:
    """A cell shows the first link of its kind. An emptied cell removes them all."""
    if not url:
        return tuple(link for link in links if link.kind != kind)
    first = next((link for link in links if link.kind == kind), None)
    return tuple(replace(link, url=url) if link is first else link for link in links) + (
        () if first else (Resource(kind, url),)
    )


def _parse_byline(cell: str, citation: Citation) -> dict[str, object]:
    known, shown = _by_inverted(citation.authors), all_authors(citation)
    if citation.owner and len(shown) > len(split_names(citation.authors)):
        known[shown[0].inverted] = citation.owner
    names, et_al = _parse_names(cell, known)
    # The cell cannot show an omitted owner whose name is unknown. A longer list is taken to name them.
    omits_owner = citation.omits_owner and not citation.owner and len(names) <= len(shown)
    return set_byline(citation, names, et_al=et_al, omits_owner=omits_owner)


def _by_inverted(printed: Sequence[str]) -> dict[str, str]:
    names = [name for name in printed if any(map(str.isalpha, name))]
    return {split.inverted: name for split, name in zip(split_names(names), names, strict=True)}


def _parse_names(cell: str, known: Mapping[str, str]) -> tuple[list[str], bool]:
    """Return the names, and whether "et al." ends them. Those that were not edited stay as they were printed."""
    if len(cell) > MAX_NAMES_LENGTH:
        raise InputError(f"It has more than {MAX_NAMES_LENGTH:,} characters, the limit.")
    pieces = [piece.strip() for piece in SEMICOLON.split(cell) if piece.strip()]
    parts = {part for name in known for part in name.split(", ")}
    typed: list[str] = []
    et_al = False
    for piece in pieces:
        parsed = parse_authors(piece, known)
        if not (parsed.names or parsed.et_al):
            raise InputError(f"{piece[:40]!r} is not a name.")
        # "García López, María José" alone could be two people.
        is_one = piece.count(",") == 1 and (len(pieces) > 1 or not parts.isdisjoint(piece.split(", ")))
        typed += [piece] if is_one and not parsed.et_al and not re.search(" (and|&) ", piece) else parsed.names
        et_al |= parsed.et_al
    wanted = [name.inverted for name in split_names(typed)]
    natural = [known.get(name) or " ".join(reversed(name.split(", ", 1))) for name in typed]
    for names in (natural, [known.get(name, name) for name in typed]):
        if [name.inverted for name in split_names(names)] == wanted:
            return names, et_al
    return typed, et_al
