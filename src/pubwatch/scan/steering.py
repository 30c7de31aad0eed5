"""The crawler's reader for a scan: it ranks the links that may lead to lists, and reads new and changed pages."""

import asyncio
import re
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import TypeVar

from pubwatch.crawl.crawler import NEXT_PAGE_PRIORITY, TARGET_PRIORITY
from pubwatch.crawl.frontier import PageRequest
from pubwatch.errors import FetchError
from pubwatch.fetch.browser.renderer import Renderer
from pubwatch.fetch.failures import Failure
from pubwatch.fetch.fetcher import Response
from pubwatch.fetch.media import check_type
from pubwatch.lists import link_score
from pubwatch.page import Link
from pubwatch.scan.bibliographies import Bibliographies
from pubwatch.scan.damage import keep_encoding
from pubwatch.scan.errors import page_errors
from pubwatch.scan.files.reading import is_file, read_file
from pubwatch.scan.last_scan import LastScan
from pubwatch.scan.reading import ReadPage, read_response, read_stored
from pubwatch.scan.rendering import check_fully_loaded, needs_browser
from pubwatch.scan.state import Hints, PageState, Rendering, Route, Validators
from pubwatch.text import words

T = TypeVar("T")

#: The text of a link in a pager or a row of years: "2", "[3]", "2019年", "2010-2014", "»".
PAGE_NUMBER = re.compile(r"\W*(\d{1,3}|(19|20)\d\d(年度?|년|s)?(\W+\d{2,4})?)\W*|[›»>→]{1,2}")
#: The minimum priority of a known list and the pages that lead to it, so that they stay within a growing site's budget.
WATCHED = NEXT_PAGE_PRIORITY - 0.01
#: A page up to this size is read on the event loop: it delays no request for long, and a thread would cost more.
SHORT_PAGE_BYTES = 32_000
#: While the thread is reading, short pages wait for it too. Two readers would swap the GIL many times for each line.
_thread_busy = threading.Lock()


class ListReader:
    def __init__(
        self,
        last: LastScan,
        files: Bibliographies,
        thread: Executor,
        on_page: Callable[[PageState], None],
        *,
        is_marked: bool,
        is_stored: bool,
        renderer: Renderer | None,
    ) -> None:
        """Long pages are read in `thread`, so that they do not make the requests of other sites time out."""
        self._last, self._files, self._thread, self._on_page = last, files, thread, on_page
        self._is_marked, self._is_stored, self._renderer = is_marked, is_stored, renderer
        #: For each rendered page on which a request failed, the first such error.
        self.render_errors: dict[str, str] = {}
        #: The lists whose .bib files could not be merged. They are kept as printed.
        self.failures: list[Failure] = []

    @property
    def known(self) -> Mapping[str, Validators]:
        return self._last.validators

    def priority(self, text: str, url: str) -> float:
        return max(link_score(text, url), WATCHED if self._last.is_watched(url) else 0)

    def continues(self, page: PageState, link: Link) -> bool:
        """Return whether a link leads from a list, or from a page that only names its years, to more of that list."""
        anchors = page.hints.anchors
        index = (page.extraction.unfiltered or page.verdict).index
        if index != "dedicated" and not (anchors and link_score(anchors[0], page.url) >= TARGET_PRIORITY):
            return False
        text = link.text.lower().strip()
        return bool(PAGE_NUMBER.fullmatch(text)) or text.strip(" ›»>→‹«<←.…") in words.keywords("link", "next")

    def wants(self, lead: PageRequest) -> bool:
        return self._last.is_due(lead.url)

    def recall(self, lead: PageRequest) -> PageState | None:
        page = self._last.page_at(lead.url)
        return page and replace(page, route=_route(lead, is_missing=page.route.is_missing))

    async def read(self, response: Response, lead: PageRequest) -> PageState:
        old = self._last.known.get(response.url)
        if old and old.validators.body_hash == response.body_hash and not old.rendering.is_rendered:
            validators = Validators(response.etag, response.last_modified, response.body_hash)
            page = await self._refresh(replace(old, validators=validators))
        else:
            with page_errors(response.url):
                page = await self._read_changed(response, lead)
            self._last.note_change(page)
        page = replace(page, route=_route(lead))
        self._on_page(page)
        return page

    async def _refresh(self, page: PageState) -> PageState:
        """Return an unchanged page as it was, unless one of its .bib files has changed."""
        if not (page.verdict.index and page.bibliographies):
            return page
        files = await self._files.fetch_for(page)
        if [file.text for file in files] == [file.text for file in page.bibliographies]:
            return replace(page, bibliographies=files)
        return await self._merge(page, partial(read_stored, page, files))

    async def _read_changed(self, response: Response, lead: PageRequest) -> PageState:
        if lead.is_entry and not lead.source and is_file(response):
            hints = Hints(is_entry=True, is_marked=self._is_marked)
            file = await self._in_thread(partial(read_file, response, hints, response.url))
            if file.extraction.error:
                raise FetchError(file.extraction.error)
            return replace(file, files=(), rendering=Rendering(had_browser=bool(self._renderer)))
        check_type(response.url, response.content_type)
        read = await self._read_response(keep_encoding(self._last.known.get(response.url), response), lead)
        if not self._renderer:
            return await self._complete(read)
        old = self._last.rendered.get(response.url)
        # A list that needed the browser once always does.
        is_rendered_list = bool(old and old.verdict.index)
        if not is_rendered_list and not await self._in_thread(partial(needs_browser, read, lead)):
            return replace(await self._complete(read), rendering=Rendering(had_browser=True))
        rendered = await self._renderer.render(response)
        if rendered.failures:
            self.render_errors[response.url] = next(iter(rendered.failures.values()))
        if old and old.url in self._last.known and old.validators.body_hash == rendered.response.body_hash:
            return await self._refresh(old)
        page = await self._complete(await self._read_response(rendered.response, lead))
        check_fully_loaded(rendered, page, old)
        unloaded = tuple(sorted(rendered.failures))
        return replace(page, rendering=Rendering(had_browser=True, is_rendered=True, unloaded=unloaded))

    async def _read_response(self, response: Response, lead: PageRequest) -> ReadPage:
        hints = Hints(lead.anchors, lead.is_entry, self._is_marked)
        last, is_sought = self._last.known.get(response.url), lead.priority >= TARGET_PRIORITY
        read = partial(read_response, response, hints, is_sought=is_sought, last=last, is_stored=self._is_stored)
        is_quick = len(response.body) <= SHORT_PAGE_BYTES and not _thread_busy.locked()
        return read() if is_quick else await self._in_thread(read)

    async def _complete(self, read: ReadPage) -> PageState:
        if not (read.state.verdict.index and read.state.bibliographies):
            return read.state
        files = await self._files.fetch_for(read.state)
        return await self._merge(read.state, partial(read.merge_bibliographies, files))

    async def _merge(self, page: PageState, merge: Callable[[], PageState]) -> PageState:
        try:
            with page_errors(page.url):
                return await self._in_thread(merge)
        except FetchError as error:
            self.failures.append(Failure(page.url, str(error), gone=False))
            return page

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(_run_as_busy, work))


def _run_as_busy(work: Callable[[], T]) -> T:
    with _thread_busy:
        return work()


def _route(lead: PageRequest, *, is_missing: bool = False) -> Route:
    return Route(
        linked_as=lead.url,
        linked_from=lead.source,
        is_sought=lead.priority >= NEXT_PAGE_PRIORITY,
        is_from_sitemap=not (lead.source or lead.is_entry),
        is_missing=is_missing,
    )
