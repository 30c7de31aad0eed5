"""Render pages with their scripts. Playwright is imported only when a page needs it."""

import asyncio
import hashlib
import shutil
import threading
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from importlib.util import find_spec
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from pubwatch.errors import FetchError
from pubwatch.fetch.failures import BrowserError
from pubwatch.fetch.fetcher import Fetcher, Response, Subresource
from pubwatch.fetch.media import UTF8_HTML, check_content
from pubwatch.settings import Settings

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
MAX_PAGES_RENDERED = 40
MAX_BROWSERS = 2

_slots = threading.BoundedSemaphore(MAX_BROWSERS)


class Rendered(NamedTuple):
    #: It has no ETag or Last-Modified, since a page's data can change while its HTML does not.
    response: Response
    #: The error for each script or data file that failed, by its URL without the query.
    failures: Mapping[str, str]


class Renderer:
    """Renders the pages of one site."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._files: dict[str, Subresource] = {}
        self._count = 0

    async def render(self, page: Response) -> Rendered:
        """Render a fetched page.

        Raises `FetchError` if it exceeds a limit, and `BrowserError` if there is no browser.
        """
        program = find_browser(self._fetcher.settings)
        from pubwatch.fetch.browser.chromium import render_html
        from pubwatch.fetch.browser.relay import Relay

        self._count += 1
        if self._count > MAX_PAGES_RENDERED:
            raise FetchError(f"{page.url} was not loaded in a browser: {MAX_PAGES_RENDERED} pages of its site were.")
        relay = Relay(self._fetcher, page.url, html_to_unicode(page.content_type, page.body)[1], self._files)
        async with _browser_slot():
            markup = await render_html(page.url, program, relay)
        body = (markup + relay.refresh).encode(errors="replace")
        check_content(page.url, body)
        response = Response(page.url, body, hashlib.sha256(body).hexdigest(), None, None, UTF8_HTML)
        return Rendered(response, relay.failures)


def find_browser(settings: Settings) -> str:
    if not (find_spec("playwright") and find_spec("psutil")):
        raise BrowserError(
            'Loading pages in a browser needs an extra: run `pip install ".[browser]"` in a clone of pubwatch.'
        )
    if program := settings.chromium or next(filter(None, map(shutil.which, PROGRAMS)), None):
        return str(program)
    raise BrowserError("Loading pages in a browser needs Chromium: install it, or give its path in PUBWATCH_CHROMIUM.")


@asynccontextmanager
async def _browser_slot() -> AsyncIterator[None]:
    """Wait for a free browser slot. An asyncio semaphore would not work, since crawls may use different event loops."""
    while not _slots.acquire(blocking=False):
        await asyncio.sleep(0.1)
    try:
        yield
    finally:
        _slots.release()
