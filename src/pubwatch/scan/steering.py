"""The scan's part in a crawl: it steers towards lists, and judges each page that is new or has changed."""

import asyncio
import re
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import replace

from pubwatch.crawl.crawler import CONTINUED, SOUGHT
from pubwatch.crawl.frontier import Lead
from pubwatch.fetch.browser.renderer import Renderer
from pubwatch.fetch.fetcher import Response
from pubwatch.lists import extractor_version, promise
from pubwatch.page import Link
from pubwatch.scan.last_scan import Memory
from pubwatch.scan.page_errors import refusing
from pubwatch.scan.reading import completed, judged
from pubwatch.scan.rendering import check_whole, needs_browser
from pubwatch.scan.results import PageState
from pubwatch.text import words

#: The text of a link in a pager or a row of years: "2", "[3]", "2019年", "2010-2014", "»".
PAGE_NUMBER = re.compile(r"\W*(\d{1,3}|(19|20)\d\d(年度?|년|s)?(\W+\d{2,4})?)\W*|[›»>→]{1,2}")
#: The least priority of a known list and the way to it, so that a site that grows cannot push them out of the budget.
WATCHED = CONTINUED - 0.01
#: A page up to this size holds up no other request for long, and most cost less than handing them to a thread does.
SHORT_PAGE_BYTES = 32_000


class ListReader:
    def __init__(
        self,
        memory: Memory,
        thread: Executor,
        on_page: Callable[[PageState], None],
        *,
        is_marked: bool,
        renderer: Renderer | None,
    ) -> None:
        """Long pages are read in `thread`, so that they do not make the requests of other sites time out."""
        self._memory, self._thread, self._on_page = memory, thread, on_page
        self._version, self._is_marked = extractor_version(), is_marked
        self._renderer = renderer
        #: For each rendered page that lacks something, why it does.
        self.lacks: dict[str, str] = {}

    @property
    def known(self) -> Mapping[str, PageState]:
        return self._memory.known

    def priority(self, text: str, url: str) -> float:
        return max(promise(text, url), WATCHED if self._memory.is_watched(url) else 0)

    def continues(self, page: PageState, link: Link) -> bool:
        """Whether a link leads from a list, or from a page that only names its years, to more of that list."""
        is_called_a_list = bool(page.anchors) and promise(page.anchors[0], page.url) >= SOUGHT
        if page.verdict.index != "dedicated" and not is_called_a_list:
            return False
        text = link.text.lower().strip()
        return bool(PAGE_NUMBER.fullmatch(text)) or text.strip(" ›»>→‹«<←.…") in words.keywords("link", "next")

    def wants(self, lead: Lead) -> bool:
        return self._memory.is_due(lead.url)

    def recall(self, lead: Lead) -> PageState | None:
        page = self._memory.page_at(lead.url)
        return page and _reached_by(page, lead)

    async def read(self, response: Response, lead: Lead) -> PageState:
        old = self.known.get(response.url)
        if old and old.body_hash == response.body_hash and not old.is_rendered:
            page = replace(old, etag=response.etag, last_modified=response.last_modified, is_missing=False)
        else:
            with refusing(response.url):
                page = await self._judged(response, lead)
                if self._renderer:
                    page = replace(await self._rendered(self._renderer, response, lead, page), had_browser=True)
            self._memory.note_change(page)
        page = _reached_by(page, lead)
        self._on_page(page)
        return page

    async def complete(self, page: PageState, owner: str | None) -> PageState:
        with refusing(page.url):
            if not page.bibliographies and len(page.content or b"") <= SHORT_PAGE_BYTES:
                return completed(page, owner)
            return await asyncio.wrap_future(self._thread.submit(completed, page, owner))

    async def _judged(self, response: Response, lead: Lead) -> PageState:
        if len(response.body) <= SHORT_PAGE_BYTES:
            return judged(response, lead, self._version, is_marked=self._is_marked)
        reading = self._thread.submit(judged, response, lead, self._version, is_marked=self._is_marked)
        return await asyncio.wrap_future(reading)

    async def _rendered(self, renderer: Renderer, response: Response, lead: Lead, as_sent: PageState) -> PageState:
        """The page as the browser shows it, if it may need one. A list that has needed one always does."""
        old = self._memory.rendered.get(response.url)
        if not (old and old.verdict.index):
            asking = self._thread.submit(needs_browser, response, lead, as_sent)
            if not await asyncio.wrap_future(asking):
                return as_sent
        rendered = await renderer.render(response)
        if rendered.failures:
            self.lacks[response.url] = next(iter(rendered.failures.values()))
        if old and old.url in self.known and old.body_hash == rendered.response.body_hash:
            return replace(old, is_missing=False)
        page = await self._judged(rendered.response, lead)
        check_whole(rendered, page, old)
        return replace(page, is_rendered=True, unloaded=tuple(sorted(rendered.failures)))


def _reached_by(page: PageState, lead: Lead) -> PageState:
    return replace(
        page,
        linked_as=lead.url,
        linked_from=lead.source,
        is_sought=lead.priority >= CONTINUED,
        is_from_sitemap=not (lead.source or lead.is_entry),
    )
