"""Which pages a site has after a scan. An error or an empty page never replaces a good list."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pubwatch import lists
from pubwatch.citations import Citation
from pubwatch.errors import FetchError
from pubwatch.page import Page
from pubwatch.scan import PageState, Scan
from pubwatch.scan.page_errors import refusing
from pubwatch.text.titles import letters

#: How long a list that cannot be found is taken to be in trouble, rather than gone.
PATIENCE = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Kept:
    """The state of a site's pages."""

    pages: tuple[PageState, ...] = ()
    #: The lists that are kept although the last scan did not find them, each with when it was first missed.
    missing: tuple[tuple[str, datetime], ...] = ()

    @property
    def list_urls(self) -> list[str]:
        return [page.url for page in self.pages if page.verdict.index]

    @property
    def had_browser(self) -> bool:
        return any(page.had_browser for page in self.pages)

    @property
    def citations(self) -> list[Citation]:
        return [citation for page in self.pages for citation in _citations(page)]


def after_scan(kept: Kept, scan: Scan, now: datetime) -> Kept:
    """The scanned pages, and the lists that the scan missed unless they have moved or stayed away for long."""
    found = {page.url for page in scan.lists}
    lost = [page for page in kept.pages if page.verdict.index and page.url not in found]
    if not lost:
        return Kept(tuple({page.url: page for page in scan.pages}.values()))
    arrived = {title for _, title in _placed_titles(scan.lists) - _placed_titles(kept.pages)}
    missed_at = dict(kept.missing)
    held = {
        page.url: replace(page, is_missing=page.is_missing or scan.is_whole)
        for page in lost
        if not _has_moved(page, arrived) and now - missed_at.get(page.url, now) < PATIENCE
    }
    pages = {page.url: page for page in scan.pages} | held
    return Kept(tuple(pages.values()), tuple((url, missed_at.get(url, now)) for url in held))


def read_again(kept: Kept) -> Kept:
    """The pages as today's models read their kept content."""
    version = lists.extractor_version()
    return replace(kept, pages=tuple(_read_again(page, version) for page in kept.pages))


def earlier_texts(before: Kept, after: Kept, unread: Sequence[str]) -> list[Page]:
    """The lists as they were, each under the URL that it has now.

    Three kinds of page count as having always been as they are now: one that has not changed but is only now taken
    for a list, one that only older models have passed over, and one that the first check could not fetch.
    """
    version = lists.extractor_version()
    passed_over = {page.url: page for page in before.pages if page.content is None}

    def was_there(page: PageState) -> bool:
        if _was_out_of_sight(page, before):
            return True
        old = passed_over.get(page.url)
        return page.url in unread or bool(old and (old.body_hash == page.body_hash or old.models_version != version))

    return texts([*_at_new_urls(before, after), *filter(was_there, after.pages)])


def _was_out_of_sight(page: PageState, before: Kept) -> bool:
    """Whether only the browser shows the page as it is: it has just been turned on, or now has all that it asks for."""
    old = next((each for each in before.pages if each.url == page.url), None)
    if page.had_browser and not before.had_browser:
        return page.is_rendered or old is None
    if not (old and page.is_rendered):
        return False
    return not old.had_browser or (not old.verdict.index and bool(set(old.unloaded) - set(page.unloaded)))


def texts(pages: Sequence[PageState]) -> list[Page]:
    return [Page(page.content, page.url, page.content_type) for page in pages if page.content is not None]


def _read_again(page: PageState, version: str) -> PageState:
    """A page that today's models refuse stays as it was, and the scan will say why."""
    if page.models_version != version and page.content is not None:
        with suppress(FetchError), refusing(page.url):
            content = Page(page.content, page.url, page.content_type)
            verdict = lists.judge(content, page.anchors, is_entry=page.is_entry, is_marked=page.is_marked)
            return replace(page, verdict=verdict, models_version=version)
    return page


def _at_new_urls(before: Kept, after: Kept) -> list[PageState]:
    """A list that has moved is still a known list, on which a paper is news whatever its year."""
    old_urls, new_urls = set(before.list_urls), set(after.list_urls)
    arrivals = {page.url: _titles(page) for page in after.pages if page.url in new_urls - old_urls}

    def url_now(page: PageState) -> str:
        # Each must be mostly the other, or an archive that has swallowed a short list would pass for that list.
        titles = _titles(page)
        alike = (url for url, there in arrivals.items() if 2 * len(titles & there) > max(len(titles), len(there)))
        return next(alike, page.url)

    return [replace(page, url=url_now(page)) if page.url in old_urls - new_urls else page for page in before.pages]


def _titles(page: PageState) -> set[str]:
    return {letters(citation.title) for citation in page.verdict.citations}


def _has_moved(page: PageState, arrived: set[str]) -> bool:
    """Whether most of a list's titles have just arrived on other pages. Copies that were there before prove nothing."""
    citations = page.verdict.citations
    return 2 * sum(letters(citation.title) in arrived for citation in citations) > len(citations)


def _placed_titles(pages: Sequence[PageState]) -> set[tuple[str, str]]:
    return {(page.url, letters(citation.title)) for page in pages for citation in page.verdict.citations}


def _citations(page: PageState) -> list[Citation]:
    return [replace(citation, source=page.url) for citation in page.verdict.citations]
