"""The browser's only way to the network: each request of a page is answered by the one fetcher, or refused."""

import asyncio
import html
import time
from contextlib import suppress

from playwright.async_api import Error, Request, Route

from pubwatch.errors import FetchError
from pubwatch.fetch.fetcher import Fetcher, Resource
from pubwatch.fetch.hosts import NotOwnedError
from pubwatch.fetch.media import UTF8_HTML
from pubwatch.fetch.urls import host_of, origin_of, page_key
from pubwatch.page.limits import MAX_URL_LENGTH

MAX_REQUESTS = 200
MAX_BYTES = 50_000_000
#: Nothing else can put a paper on a page. Frames are left to the crawl, which reads them as pages.
NEEDED = ("script", "xhr", "fetch")
HEADERS_PASSED_ON = ("accept", "origin", "referer", "x-requested-with")
ALLOW_ORIGIN = "access-control-allow-origin"
#: No pop-ups, downloads, dialogs, forms, frames, workers, plug-ins or WebSockets.
POLICY = (
    "sandbox allow-scripts allow-same-origin; default-src 'none'; connect-src http: https: data: blob:; "
    "script-src http: https: data: blob: 'unsafe-inline' 'unsafe-eval'; style-src http: https: 'unsafe-inline'; "
    "worker-src 'none'"
)


class Relay:
    """The requests of one page. `files` holds what has been fetched for the other pages of its site."""

    def __init__(self, fetcher: Fetcher, url: str, text: str, files: dict[str, Resource]) -> None:
        self._fetcher, self._url, self._files = fetcher, url, files
        self._text: str | None = text
        self._fetches: dict[str, asyncio.Task[Resource | None]] = {}
        self._bytes, self._answered_at = 0, time.monotonic()
        #: Why each script or file of data could not be had, by its URL without the query.
        self.failures: dict[str, str] = {}
        #: The limit that the page has passed, as the end of a sentence.
        self.excess: str | None = None
        #: A meta refresh to where a script wanted to go, so that the crawl's scope decides whether it is followed.
        self.refresh = ""

    @property
    def quiet_seconds(self) -> float:
        is_waiting = not all(fetch.done() for fetch in self._fetches.values())
        return 0 if is_waiting else time.monotonic() - self._answered_at

    async def answer(self, route: Route, request: Request) -> None:
        with suppress(Error):  # the page has been closed meanwhile
            if request.is_navigation_request():
                await self._navigate(route, request)
            elif request.resource_type == "stylesheet":  # a script may wait for it
                await route.fulfill(content_type="text/css", body="")
            elif _is_needed(request) and (file := await self._file(request)):
                # Unless the header is there, Playwright adds one that lets a page read any other site.
                headers = {ALLOW_ORIGIN: file.allowed_origin or "none"}
                await route.fulfill(body=file.body, content_type=file.content_type, headers=headers)
            else:
                await route.abort()

    def note_error(self) -> None:
        """As when what should be JSON is an error page that answers "200 OK"."""
        self.failures.setdefault(self._url, "One of its scripts ended in an error.")

    def close(self) -> None:
        for fetch in self._fetches.values():
            fetch.cancel()

    async def _navigate(self, route: Route, request: Request) -> None:
        if self._text is None:
            self.refresh = f'<meta http-equiv="refresh" content="0; url={html.escape(request.url[:MAX_URL_LENGTH])}">'
            await route.fulfill(status=204)  # the browser stays where it is
            return
        body, self._text = self._text.encode(errors="replace"), None
        await route.fulfill(body=body, content_type=UTF8_HTML, headers={"content-security-policy": POLICY})

    async def _file(self, request: Request) -> Resource | None:
        if request.url not in self._fetches:
            if len(self._fetches) >= MAX_REQUESTS:
                self.excess = f"makes more than {MAX_REQUESTS} requests"
            if self.excess:
                return None
            self._fetches[request.url] = asyncio.create_task(self._fetch(request))
        file = await self._fetches[request.url]
        return file if file and (request.resource_type == "script" or self._may_read(request, file)) else None

    async def _fetch(self, request: Request) -> Resource | None:
        url = request.url
        try:
            if request.method != "GET":
                raise FetchError(f"{url} is asked for by {request.method}, and pubwatch sends only GET.")
            if "@" in host_of(url):
                raise FetchError("A script asks for an address that holds a login.")
            headers = {name: value for name, value in request.headers.items() if name in HEADERS_PASSED_ON}
            file = self._files.get(url) or await self._fetcher.fetch_resource(url, headers, self._spend)
        except (FetchError, NotOwnedError) as problem:  # after the latter, the site is scanned again
            self.failures[url.partition("?")[0]] = str(problem)
            return None
        finally:
            self._answered_at = time.monotonic()
        if sum(len(each.body) for each in self._files.values()) < MAX_BYTES:
            self._files[url] = file
        return file

    def _spend(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_BYTES:
            self.excess = f"loads more than {MAX_BYTES // 1_000_000} MB"
            raise FetchError(f"{self._url} {self.excess}.")

    def _may_read(self, request: Request, file: Resource) -> bool:
        """The browser sees no redirects, so it would take what another host sent for the asked host's own."""
        origin = origin_of(self._url)
        return page_key(file.url).host == page_key(request.url).host or file.allowed_origin in ("*", origin)


def _is_needed(request: Request) -> bool:
    is_web_address = request.url.startswith(("http://", "https://")) and len(request.url) <= MAX_URL_LENGTH
    return is_web_address and request.resource_type in NEEDED
