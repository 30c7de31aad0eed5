"""The browser's only access to the network: each request of a page goes through the fetcher or is refused."""

import asyncio
import html
import re
import time
from collections.abc import Mapping
from contextlib import suppress

from playwright.async_api import Error, Request, Route

from pubwatch.errors import FetchError
from pubwatch.fetch.fetcher import Fetcher, Subresource
from pubwatch.fetch.hosts import NotOwnedError
from pubwatch.fetch.media import UTF8_HTML
from pubwatch.fetch.urls import host_of, origin_of, page_key
from pubwatch.page.limits import MAX_URL_LENGTH

MAX_REQUESTS = 200
MAX_BYTES = 50_000_000
#: Only these resource types can add a paper to a page. The crawler reads frames as separate pages.
NEEDED_TYPES = ("script", "xhr", "fetch")
#: Request headers that the fetcher sets itself, or that would ask for another method or a reply without a body.
UNSENT_HEADER = re.compile(
    r"host|user-agent|cookie|accept-encoding|connection|keep-alive|te|upgrade|expect|transfer-encoding|content-length"
    r"|(proxy|sec|if)-.*|x-(http-)?method(-override)?"
)
#: Reply headers that concern the connection or instruct the browser. Scripts may read all others.
WITHHELD_HEADER = re.compile(
    r"connection|keep-alive|transfer-encoding|content-(encoding|length|type|disposition)|set-cookie2?|location|refresh"
    r"|alt-svc|nel|report.*|clear-site-data|strict-transport-security|x-content-type-options"
    r"|content-security-policy.*|cross-origin-.*"
)
ALLOW_ORIGIN = "access-control-allow-origin"
#: No pop-ups, downloads, dialogs, forms, frames, workers, plug-ins or WebSockets.
POLICY = (
    "sandbox allow-scripts allow-same-origin; default-src 'none'; connect-src http: https: data: blob:; "
    "script-src http: https: data: blob: 'unsafe-inline' 'unsafe-eval'; style-src http: https: 'unsafe-inline'; "
    "worker-src 'none'"
)


class Relay:
    """Handles the requests of one page. `files` caches the subresources fetched for all pages of its site."""

    def __init__(self, fetcher: Fetcher, url: str, text: str, files: dict[str, Subresource]) -> None:
        self._fetcher, self._url, self._files = fetcher, url, files
        self._text: str | None = text
        self._fetches: dict[str, asyncio.Task[Subresource | None]] = {}
        self._bytes, self._answered_at = 0, time.monotonic()
        #: The error for each script or data file that failed, by its URL without the query.
        self.failures: dict[str, str] = {}
        #: The limit that the page exceeded, worded to follow its URL in a sentence.
        self.exceeded_limit: str | None = None
        #: A script's navigation, rewritten as a meta refresh so that the crawl's scope decides whether to follow it.
        self.refresh = ""

    @property
    def idle_seconds(self) -> float:
        is_waiting = not all(fetch.done() for fetch in self._fetches.values())
        return 0 if is_waiting else time.monotonic() - self._answered_at

    async def answer(self, route: Route, request: Request) -> None:
        with suppress(Error):  # the page has been closed meanwhile
            if request.is_navigation_request():
                await self._navigate(route, request)
            elif request.resource_type == "stylesheet":  # a script may wait for it
                await route.fulfill(content_type="text/css", body="")
            elif _is_needed(request) and (file := await self._file(request)):
                headers = _without(file.headers, WITHHELD_HEADER)
                # Without this header, Playwright adds one that lets a page read any other site.
                headers[ALLOW_ORIGIN] = file.allowed_origin or "none"
                await route.fulfill(body=file.body, content_type=file.content_type, headers=headers)
            else:
                await route.abort()

    def record_error(self) -> None:
        """Record an uncaught script error, as when expected JSON is an error page served with "200 OK"."""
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

    async def _file(self, request: Request) -> Subresource | None:
        headers = _without(request.headers, UNSENT_HEADER)
        key = _cache_key(request, headers)
        if key not in self._fetches:
            if len(self._fetches) >= MAX_REQUESTS:
                self.exceeded_limit = f"makes more than {MAX_REQUESTS} requests"
            if self.exceeded_limit:
                return None
            self._fetches[key] = asyncio.create_task(self._fetch(request, headers, key))
        file = await self._fetches[key]
        return file if file and (request.resource_type == "script" or self._may_read(request, file)) else None

    async def _fetch(self, request: Request, headers: Mapping[str, str], key: str) -> Subresource | None:
        url = request.url
        try:
            if request.method != "GET":
                raise FetchError(f"{url} is asked for by {request.method}, and pubwatch sends only GET.")
            if "@" in host_of(url):
                raise FetchError("A script asks for an address that holds a login.")
            file = self._files.get(key) or await self._fetcher.fetch_subresource(url, headers, self._count_bytes)
        except (FetchError, NotOwnedError) as error:  # after the latter, the site is scanned again
            self.failures[url.partition("?")[0]] = str(error)
            return None
        finally:
            self._answered_at = time.monotonic()
        if sum(len(each.body) for each in self._files.values()) < MAX_BYTES:
            self._files[key] = file
        return file

    def _count_bytes(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_BYTES:
            self.exceeded_limit = f"loads more than {MAX_BYTES // 1_000_000} MB"
            raise FetchError(f"{self._url} {self.exceeded_limit}.")

    def _may_read(self, request: Request, file: Subresource) -> bool:
        """Apply CORS after a redirect to another host. The browser cannot, because it never sees redirects."""
        origin = origin_of(self._url)
        return page_key(file.url).host == page_key(request.url).host or file.allowed_origin in ("*", origin)


def _without(headers: Mapping[str, str], unwanted: re.Pattern[str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if not unwanted.fullmatch(name) and value.isprintable()}


def _cache_key(request: Request, headers: Mapping[str, str]) -> str:
    """Headers such as Range select the content. Referer is left out, so that a site's pages share their files."""
    return repr((request.method, request.url, sorted(each for each in headers.items() if each[0] != "referer")))


def _is_needed(request: Request) -> bool:
    is_web_address = request.url.startswith(("http://", "https://")) and len(request.url) <= MAX_URL_LENGTH
    return is_web_address and request.resource_type in NEEDED_TYPES
