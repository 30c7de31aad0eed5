"""What a page states outright about its publications, merged with the items that it shows."""

from collections.abc import Sequence
from dataclasses import replace

from pubwatch.citations.citation import Citation
from pubwatch.lists.completion.bib_links import bibliography_links
from pubwatch.lists.completion.corrections import mend
from pubwatch.lists.completion.matching import match
from pubwatch.lists.completion.unmatched import IS_SOURCE, plainly_listed, without_source
from pubwatch.lists.owner import owner_of
from pubwatch.lists.results import Item
from pubwatch.metadata.bibtex import has_bibtex, read_bibtex
from pubwatch.metadata.embedded import records_on
from pubwatch.page import Page

__all__ = ["bibliography_links", "has_bibtex", "records_on", "with_bibliographies", "with_stated"]


def with_stated(page: Page, items: Sequence[Item]) -> list[Item]:
    """The items, completed from the page's own metadata. After them come the publications that it only states."""
    records = records_on(page)
    return _merged(page, without_source(items), records) if records else list(items)


def with_bibliographies(page: Page, items: Sequence[Item], texts: Sequence[str]) -> list[Item]:
    """The same for the texts of the .bib files that the page links to."""
    records = [record for text in texts for record in read_bibtex(text)]
    return _merged(page, items, records) if records else list(items)


def _merged(page: Page, items: Sequence[Item], records: Sequence[Citation]) -> list[Item]:
    pairs = match({at: item.citation for at, item in enumerate(items) if item.dropped != IS_SOURCE}, records)
    merged, owner = list(items), owner_of(page)
    for number, at in pairs.items():
        if not merged[at].dropped:
            merged[at] = mend(merged[at], records[number], owner)
    unprinted = plainly_listed(page, merged, records, pairs, owner)
    return merged + [Item(range(0), replace(record, source=page.url)) for record in unprinted]
