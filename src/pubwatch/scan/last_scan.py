"""What the last scan of a site tells the next: which pages matter, and which may be left alone."""

from collections.abc import Iterable, Sequence

from pubwatch.crawl.crawler import CONTINUED, Miss
from pubwatch.fetch import page_key
from pubwatch.fetch.failures import ForbiddenError, is_passing
from pubwatch.fetch.urls import PageKey
from pubwatch.lists import promise
from pubwatch.scan.results import PageState

#: The `promise` of a link whose text or address names a kind of publication.
NAMES_A_LIST = 0.8
MAX_RETRIES = 20


class Memory:
    def __init__(self, last: Sequence[PageState], models_version: str, *, has_browser: bool) -> None:
        #: What other models made of a page says nothing now, so such a page is fetched and judged as if it were new.
        #: So is one that was read before the site had a browser.
        self.known = {
            page.url: page for page in last if page.models_version == models_version and page.had_browser == has_browser
        }
        #: Whatever models read them, so that an upgrade lets no half-loaded page pass for the whole.
        self.rendered = {page.url: page for page in last if page.is_rendered}
        self.is_enough = bool(last) and len(self.known) == len(last)
        #: The lists that have to be found where they were.
        self.lists = {page.url for page in last if page.verdict.index and not page.is_missing}
        self.from_sitemap = [page.linked_as for page in last if page.is_from_sitemap]
        self._by_key = {key: page for page in self.known.values() for key in _keys(page)}
        self._watched = {key for page in _watched(last) for key in _keys(page)}
        self._due = {page_key(url) for page in last for url in page.to_retry}

    def page_at(self, url: str) -> PageState | None:
        return self._by_key.get(page_key(url))

    def is_watched(self, url: str) -> bool:
        return page_key(url) in self._watched

    def is_due(self, url: str) -> bool:
        return self.is_watched(url) or page_key(url) in self._due

    def note_change(self, page: PageState) -> None:
        """The links that a page has gained are due. Those of a new page are, unless they lead to known pages."""
        if not self.is_enough:  # the crawl is whole, so every link is
            return
        if old := self.known.get(page.url):
            gained = set(page.links) - set(old.links)
        else:
            gained = {link for link in page.links if not self.page_at(link.url)}
        self._due.update(page_key(link.url) for link in gained)


def worth_retrying(misses: Iterable[Miss]) -> tuple[str, ...]:
    """The links that should not wait for the next whole crawl, such as one to a year's page that is not up yet."""
    urls = [
        lead.url
        for lead, problem in sorted(misses, key=lambda miss: -miss.lead.priority)
        if is_passing(problem) or lead.priority >= (NAMES_A_LIST if isinstance(problem, ForbiddenError) else CONTINUED)
    ]
    return tuple(urls[:MAX_RETRIES])


def _watched(pages: Sequence[PageState]) -> Iterable[PageState]:
    """The entry page, the lists, the pages that are called lists but hold none yet, and the way to each."""
    by_url = {page.url: page for page in pages}
    watched: dict[str, PageState] = {}
    for page in pages:
        if page.is_entry or page.verdict.index or page.is_sought or promise("", page.url) >= NAMES_A_LIST:
            url = page.url
            while url in by_url and url not in watched:
                watched[url] = by_url[url]
                url = by_url[url].linked_from
    return watched.values()


def _keys(page: PageState) -> set[PageKey]:
    return {page_key(page.url), page_key(page.linked_as or page.url)}
