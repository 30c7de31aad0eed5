"""Prints citations as a table, grouped by their headings on the page."""

from collections.abc import Sequence
from itertools import groupby

from pubwatch.citations import Citation
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Cell, Column, Detailed, Heading
from pubwatch.formats.confidence import needs_review
from pubwatch.formats.records import origin_note
from pubwatch.metadata.record import is_edited_book

#: From this width on, authors and venue have columns of their own. Below it, and in a pipe, they go under the title.
MIN_WIDE_WIDTH = 140
WIDE_COLUMNS = (Column("Year"), Column("Full text"), Column("Title", 5), Column("Authors", 3), Column("Venue", 3))
NARROW_COLUMNS = (Column("Year"), Column("Full text"), Column("Publication", 1))
MAX_AUTHORS = 6


def print_citations(citations: Sequence[Citation], title: str = "", *, with_status: bool = False) -> None:
    is_wide = (output.table_width() or 0) >= MIN_WIDE_WIDTH
    has_sections = any(citation.section for citation in citations)
    rows: list[Sequence[Cell] | Heading] = []
    for section, group in groupby(citations, key=lambda citation: citation.section):
        block = list(group)
        if has_sections:
            rows.append(Heading(section or "No heading", summary(block)))
        rows += (_row(citation, is_wide, with_status) for citation in block)
    year, *others = WIDE_COLUMNS if is_wide else NARROW_COLUMNS
    output.print_table([year, *[Column("Status")] * with_status, *others], rows, title)


def summary(citations: Sequence[Citation]) -> str:
    """Return a count such as "12 publications, 8 with full text"."""
    online = sum(bool(citation.pdf_url) for citation in citations)
    return f"{output.counted(len(citations), 'publication')}, {online or 'none'} with full text"


def _row(citation: Citation, is_wide: bool, with_status: bool) -> list[Cell]:
    title = citation.title or citation.text or "(empty)"
    authors = _authors(citation.authors) + " et al." * (citation.et_al and len(citation.authors) <= MAX_AUTHORS)
    if is_edited_book(citation):
        authors = f"{_authors(citation.editors)} ({'eds.' if len(citation.editors) > 1 else 'ed.'})"
    edition = citation.edition and f"edition {citation.edition}"
    venue = ", ".join(filter(None, [citation.venue, edition, citation.pages and f"pp. {citation.pages}"]))
    flag = f"? confidence {citation.confidence:.2f}" if needs_review(citation) else ""
    retracted = "RETRACTED" if citation.is_retracted else ""
    doi = f"doi:{citation.doi}" if citation.doi and citation.completed_from else ""
    notes = [retracted, doi, origin_note(citation) or "", flag]
    described: list[Cell] = (
        [Detailed(title, notes), authors, venue] if is_wide else [Detailed(title, [authors, venue, *notes])]
    )
    status = [(citation.status or "-").replace("_", " ")] * with_status
    return [citation.year or "-", *status, "yes" if citation.pdf_url else "-", *described]


def _authors(names: Sequence[str]) -> str:
    separator = "; " if any("," in name for name in names) else ", "
    if len(names) <= MAX_AUTHORS:
        return separator.join(names)
    return f"{separator.join(names[: MAX_AUTHORS - 1])} and {len(names) - MAX_AUTHORS + 1} others"
