"""Merges a page's embedded metadata and linked .bib files into the items that it shows."""

from collections.abc import Sequence
from dataclasses import replace

from pubwatch.citations.citation import Citation
from pubwatch.lists.completion.bib_links import find_bib_links
from pubwatch.lists.completion.corrections import correct_item
from pubwatch.lists.completion.matching import match
from pubwatch.lists.completion.unmatched import IS_SOURCE, drop_bibtex_source, select_unmatched
from pubwatch.lists.owner import find_owner
from pubwatch.lists.results import Item
from pubwatch.metadata.bibtex import has_bibtex, read_bibtex
from pubwatch.metadata.embedded import read_records
from pubwatch.page import Page

#: A page that shows this many papers is not waiting for a script to draw them.
FULL_LIST = 10

__all__ = [
    "FULL_LIST",
    "find_bib_links",
    "has_bibtex",
    "merge_embedded",
    "merge_linked",
    "read_records",
]


def merge_embedded(page: Page, items: Sequence[Item]) -> list[Item]:
    """Return the items completed from the page's metadata, followed by the publications that are only in it."""
    records = read_records(page)
    return _merge(page, drop_bibtex_source(items), records) if records else list(items)


def merge_linked(page: Page, items: Sequence[Item], texts: Sequence[str]) -> list[Item]:
    """Return the items completed from these .bib files, followed by the publications that are only in them."""
    records = [record for text in texts for record in read_bibtex(text)]
    return _merge(page, items, records) if records else list(items)


def _merge(page: Page, items: Sequence[Item], records: Sequence[Citation]) -> list[Item]:
    pairs = match({at: item.citation for at, item in enumerate(items) if item.dropped != IS_SOURCE}, records)
    merged, owner = list(items), find_owner(page)
    for number, at in pairs.items():
        if not merged[at].dropped:
            merged[at] = correct_item(merged[at], records[number], owner)
    unmatched = select_unmatched(page, merged, records, pairs, owner)
    return merged + [Item(range(0), replace(record, source=page.url)) for record in unmatched]
