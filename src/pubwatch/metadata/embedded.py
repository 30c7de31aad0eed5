"""Reads all the records that are embedded in a page."""

from pubwatch.citations.citation import Citation
from pubwatch.metadata.bibtex import ANY_TYPE, read_bibtex
from pubwatch.metadata.schema_org import read_json_ld, read_works
from pubwatch.metadata.tags import read_coins, read_meta
from pubwatch.page import Page
from pubwatch.page.memo import once_per_page


@once_per_page
def read_records(page: Page) -> list[Citation]:
    """Return the page's records. Those of one format are in page order."""
    embedded = page.embedded
    records = [
        *read_coins(embedded.coins),
        *read_meta(embedded.citation_tags),
        *read_works(embedded.microdata),
        *read_json_ld(embedded.data_scripts),
    ]
    citations = (citation for record in records if (citation := record.citation()))
    bibtex = embedded.bibtex_text(ANY_TYPE)
    return [*(read_bibtex(bibtex) if bibtex else ()), *citations]
