"""Uses the last scan of a site to tell which pages must be fetched now, and which may be skipped."""

from collections.abc import Iterable, Sequence

from pubwatch.crawl.crawler import NEXT_PAGE_PRIORITY, FailedRequest
from pubwatch.fetch import page_key
from pubwatch.fetch.failures import ForbiddenError, is_transient
from pubwatch.fetch.urls import PageKey
from pubwatch.lists import extractor_version, link_score
from pubwatch.scan.state import PageState, Validators

#: The score of a link whose text or address names a kind of publication.
NAMES_A_LIST = 0.8
MAX_RETRIES = 20


class LastScan:
    def __init__(self, pages: Sequence[PageState], *, has_browser: bool, is_conditional: bool) -> None:
        """Unless `is_conditional`, watched pages are asked for in full: some servers answer 304 for a changed page."""
        version = extractor_version()
        everything, pages = pages, [page for page in pages if not page.is_linked_file]
        files = [page for page in everything if page.is_linked_file and page.format != "bibliography"]
        self._files = {key: page for page in files if page.extraction.version == version for key in _keys(page)}
        self._hashes = {
            page.url: page.validators.body_hash for page in everything if page.extraction.version == version
        }
        self._needed = {
            key for page in _trace(everything, (each for each in files if each.verdict.index)) for key in _keys(page)
        }
        self.file_validators = {page.url: page.validators for page in self._files.values() if is_conditional}
        #: A page that another extractor read, or that was read before the site had a browser, is treated as new.
        self.known = {
            page.url: page
            for page in pages
            if page.extraction.version == version and page.rendering.had_browser == has_browser
        }
        #: This ignores the version, so that a half-loaded page is noticed after an upgrade too.
        self.rendered = {page.url: page for page in pages if page.rendering.is_rendered}
        #: Whether every page is known. If not, the whole site is crawled.
        self.is_complete = bool(pages) and len(self.known) == len(pages)
        #: The lists that must be found where they were.
        self.lists = {page.url for page in (*pages, *files) if page.verdict.index and not page.route.is_missing}
        self.from_sitemap = [page.route.linked_as for page in pages if page.route.is_from_sitemap]
        self._by_key = {key: page for page in self.known.values() for key in _keys(page)}
        self._watched = {key for page in _select_watched(everything) if not page.is_linked_file for key in _keys(page)}
        self._due = {page_key(url) for page in pages for url in page.route.to_retry}
        self.validators = {
            url: page.validators
            if is_conditional or not self.is_watched(url)
            else Validators(body_hash=page.validators.body_hash)
            for url, page in self.known.items()
        }

    def page_at(self, url: str) -> PageState | None:
        return self._by_key.get(page_key(url))

    def file_at(self, url: str) -> PageState | None:
        return self._files.get(page_key(url))

    def leads_to_list(self, url: str) -> bool:
        """Return whether the file was a list, or named a file that was."""
        return page_key(url) in self._needed

    def has_changed(self, page: PageState) -> bool:
        return self._hashes.get(page.url) != page.validators.body_hash

    def is_watched(self, url: str) -> bool:
        return page_key(url) in self._watched

    def is_due(self, url: str) -> bool:
        return self.is_watched(url) or page_key(url) in self._due

    def note_change(self, page: PageState) -> None:
        """Mark as due the links that a changed page has gained, or a new page's links to unknown pages."""
        if not self.is_complete:  # every link is due already
            return
        if old := self.known.get(page.url) or self.file_at(page.url):
            gained = set(page.links) - set(old.links)
        else:
            gained = {link for link in page.links if not self.page_at(link.url)}
        self._due.update(page_key(link.url) for link in gained)


def select_retries(misses: Iterable[FailedRequest]) -> tuple[str, ...]:
    """Return the failed links that should not wait for the next whole crawl, such as a year's page not yet up."""
    urls = [
        lead.url
        for lead, error in sorted(misses, key=lambda miss: -miss.lead.priority)
        if is_transient(error)
        or lead.priority >= (NAMES_A_LIST if isinstance(error, ForbiddenError) else NEXT_PAGE_PRIORITY)
    ]
    return tuple(urls[:MAX_RETRIES])


def _select_watched(pages: Sequence[PageState]) -> Iterable[PageState]:
    """Return the entry page, the lists, the pages that are named like lists, and the pages that lead to them."""
    ends = (
        page
        for page in pages
        if page.hints.is_entry
        or page.verdict.index
        or page.format == "document"
        or page.route.is_sought
        or link_score("", page.url) >= NAMES_A_LIST
    )
    return _trace(pages, ends)


def _trace(pages: Sequence[PageState], ends: Iterable[PageState]) -> Iterable[PageState]:
    """Return the `ends`, and the pages through which they were reached."""
    by_url = {page.url: page for page in pages}
    watched: dict[str, PageState] = {}
    for page in ends:
        url = page.url
        while url in by_url and url not in watched:
            watched[url] = by_url[url]
            url = by_url[url].route.linked_from
    return watched.values()


def _keys(page: PageState) -> set[PageKey]:
    return {page_key(page.url), page_key(page.route.linked_as or page.url)}
