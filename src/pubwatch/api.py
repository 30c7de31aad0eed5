"""The functions that `import pubwatch` exports. docs/reference/library.md has examples."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pubwatch.citations import Citation, parse_references
from pubwatch.errors import FetchError, InputError
from pubwatch.fetch import canonical_url
from pubwatch.lists import Item, find_items
from pubwatch.lists.completion import FULL_LIST, find_bib_links, merge_linked
from pubwatch.lists.data_files import read_data_file
from pubwatch.page import Page, read_page
from pubwatch.settings import MAX_PAGES, ScopeName, Settings
from pubwatch.sources import Content, Sources, as_url

if TYPE_CHECKING:
    from pubwatch.scan import Scan


def extract(
    source: str | Path, *, base_url: str | None = None, render: bool = False, settings: Settings | None = None
) -> list[Citation]:
    """Return the citations in the page, PDF, Word file or data file at a URL or a path.

    Links in a file stay as written unless `base_url` is given.
    """
    _, items = read_items(source, Sources(settings or Settings.from_environment(), base_url, render=render))
    return [item.citation for item in items if not item.dropped]


def extract_html(html: str | bytes, *, base_url: str | None = None) -> list[Citation]:
    """Return the citations in an HTML document."""
    page = read_page(html, None if base_url is None else canonical_url(base_url))
    return [replace(item.citation, source=base_url) for item in find_items(page) if not item.dropped]


def read_items(source: str | Path, sources: Sources) -> tuple[Page, tuple[Item, ...]]:
    """Read the page at a URL, in a file or on standard input ("-").

    Return it with its items, including dropped ones.
    """
    page, items = read_content(sources.load(source), lambda: sources.read(source))
    links = find_bib_links(page, (item.citation for item in items))
    merged = merge_linked(page, items, [sources.read_linked(source, page, href) for href in links])
    if not sources.render and not sources.load(source).data_format and not page.is_document:
        merged += _read_drawn_items(source, sources, page, merged)
    return page, tuple(replace(item, citation=replace(item.citation, source=str(source))) for item in merged)


def _read_drawn_items(source: str | Path, sources: Sources, page: Page, shown: Sequence[Item]) -> list[Item]:
    """Return the papers that the page's scripts would add to it."""
    is_full_file = not as_url(source) and sum(not item.dropped for item in shown) >= FULL_LIST
    if is_full_file or not (page.scripting.has_script or page.embedded.data_scripts):
        return []
    from pubwatch.scan.files.drawn import fetch_drawn_items, find_drawn_items  # late: it loads the HTTP client

    items, state = find_drawn_items(page, shown)
    if state and (typed := as_url(source)) and not sources.base_url:
        items += sources.run(
            typed, lambda fetcher: fetch_drawn_items(fetcher, state, [*shown, *items], sources.max_bytes)
        )
    return items


def read_content(content: Content, parse_page: Callable[[], Page]) -> tuple[Page, Sequence[Item]]:
    """Return the page and the items of any format. `parse_page` is called for all but data files."""
    if found := content.data_format:
        return read_data_file(content.body, content.url, content.content_type, found, name=content.name)
    page = parse_page()
    return page, find_items(page)


def parse(reference: str) -> Citation:
    """Parse one reference into a citation."""
    return parse_references([reference])[0]


def parse_all(references: Iterable[str]) -> list[Citation]:
    """Parse each reference into a citation. This is faster than calling `parse` in a loop."""
    if isinstance(references, str | bytes):
        raise InputError("parse_all takes a list of references: use parse for one, or split the text into lines.")
    return parse_references(list(references))


def complete(
    citations: Iterable[Citation], *, on_error: Callable[[str], object] | None = None, settings: Settings | None = None
) -> list[Citation]:
    """Return the citations with what the open indexes add. An index that fails is logged, or told to `on_error`."""
    from pubwatch.indexes import Completer  # imported late, because most programs complete nothing

    given = list(citations) if isinstance(citations, Iterable) else None
    if given is None or not all(isinstance(citation, Citation) for citation in given):
        raise InputError("complete takes a list of citations, as parse_all and extract return.")
    completer = Completer(settings or Settings.from_environment(), on_error or logging.getLogger("pubwatch").warning)
    return list(map(completer.complete, given))


def scan_site(
    url: str,
    *,
    scope: ScopeName | None = None,
    external: bool = True,
    max_pages: int = MAX_PAGES,
    render: bool = False,
    settings: Settings | None = None,
) -> "Scan":
    """Crawl a site and find its publication lists. Raises `FetchError` if its entry page cannot be fetched."""
    from pubwatch.scan import Site, scan_sites  # imported late, because it loads the HTTP client

    if max_pages < 1:
        raise InputError(f"max_pages must be 1 or more, not {max_pages}.")
    site = Site(canonical_url(url), scope, external, max_pages, render)
    [scan] = scan_sites([(site, ())], settings or Settings.from_environment(), one_off=True, is_stored=False)
    if scan.error:
        raise FetchError(scan.error)
    return scan
