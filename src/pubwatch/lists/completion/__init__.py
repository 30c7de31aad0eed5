"""Merges a page's embedded metadata and linked .bib files into the items that it shows."""

from collections.abc import Sequence
from dataclasses import replace

from pubwatch.citations.citation import Citation
from pubwatch.lists.completion.bib_links import bibliography_links
from pubwatch.lists.completion.context import PageContext, PrintedList, printed_list, read_context
from pubwatch.lists.completion.corrections import correct_item
from pubwatch.lists.completion.matching import match
from pubwatch.lists.completion.unmatched import IS_SOURCE, drop_bibtex_source, select_unmatched
from pubwatch.lists.results import Item
from pubwatch.metadata.bibtex import has_bibtex, read_bibtex
from pubwatch.metadata.embedded import records_on
from pubwatch.page import Page

__all__ = [
    "PrintedList",
    "bibliography_links",
    "has_bibtex",
    "merge_bib_files",
    "printed_list",
    "records_on",
    "with_bibliographies",
    "with_stated",
]


def with_stated(page: Page, items: Sequence[Item]) -> list[Item]:
    """Return the items completed from the page's metadata, followed by the publications that are only in it."""
    records = records_on(page)
    return _merge(read_context(page), drop_bibtex_source(items), records) if records else list(items)


def with_bibliographies(page: Page, items: Sequence[Item], texts: Sequence[str]) -> list[Item]:
    """Return the items completed from these .bib files, followed by the publications that are only in them."""
    records = _read_files(texts)
    return _merge(read_context(page), items, records) if records else list(items)


def merge_bib_files(printed: PrintedList, texts: Sequence[str]) -> list[Item]:
    """Do the same as `with_bibliographies` for a stored list. The items have no lines or marks of the page."""
    items = [Item(range(0), item.citation, heading=item.heading, dropped=item.dropped) for item in printed.items]
    records = _read_files(texts)
    return _merge(printed.context, items, records) if records else items


def _read_files(texts: Sequence[str]) -> list[Citation]:
    return [record for text in texts for record in read_bibtex(text)]


def _merge(context: PageContext, items: Sequence[Item], records: Sequence[Citation]) -> list[Item]:
    pairs = match({at: item.citation for at, item in enumerate(items) if item.dropped != IS_SOURCE}, records)
    merged = list(items)
    for number, at in pairs.items():
        if not merged[at].dropped:
            merged[at] = correct_item(merged[at], records[number], context.owner)
    unmatched = select_unmatched(context, merged, records, pairs)
    return merged + [Item(range(0), replace(record, source=context.url)) for record in unmatched]
