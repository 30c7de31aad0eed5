"""Load a page, a document or a data file from a URL, a file or standard input."""

import logging
import os
import sys
import time
import zlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from urllib.parse import unquote

from ada_url import join_url

from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError, InputError
from pubwatch.fetch import canonical_url, looks_like_url
from pubwatch.fetch.media import GZIP, HEAD_BYTES, check_content, check_type
from pubwatch.lists.data_files import DataFormat, data_format
from pubwatch.page import Page, document_format, read_page
from pubwatch.page.limits import MAX_PAGE_BYTES, check_bibtex
from pubwatch.settings import Settings
from pubwatch.text.decoding import decode, find_invalid_line

if TYPE_CHECKING:
    from pubwatch.fetch.fetcher import Fetcher, Response
    from pubwatch.fetch.hosts import Hosts

STANDARD_INPUT = "-"

T = TypeVar("T")
log = logging.getLogger(__name__)


class Content(NamedTuple):
    """The bytes of a source, before they are parsed."""

    body: bytes
    #: What its links are relative to, if that is known.
    url: str | None
    content_type: str | None
    #: What messages call it. Its ending helps to tell the format.
    name: str

    @property
    def data_format(self) -> DataFormat | None:
        return None if document_format(self.body) else data_format(self.name, self.content_type, self.body)


def display_name(source: str) -> str:
    return "standard input" if source == STANDARD_INPUT else source


class Sources:
    """Reads single pages, with the same rate limit per host as a crawl."""

    def __init__(
        self,
        settings: Settings,
        base_url: str | None = None,
        *,
        one_off: bool = True,
        render: bool = False,
        seconds: int | None = None,
        max_bytes: int = MAX_PAGE_BYTES,
    ) -> None:
        """Pass `one_off` if the user of this machine typed the URLs, so that their hosts may be private.

        All fetching must end within `seconds` from now. `max_bytes` applies to each page or file that is fetched.
        """
        self._settings, self._one_off, self.render = settings, one_off, render
        self._started_at, self._seconds, self.max_bytes = time.monotonic(), seconds, max_bytes
        self.base_url = None if base_url is None else canonical_url(base_url)
        self._loaded: tuple[str | Path, Content] | None = None

    def load(self, source: str | Path) -> Content:
        """A string that is both an existing file and a URL without a scheme is read as the file."""
        if not self._loaded or self._loaded[0] != source:
            self._loaded = source, self._load(source)
        return self._loaded[1]

    def read(self, source: str | Path) -> Page:
        """Parse a web page, or a PDF or Word file. One that has just been loaded is not loaded again."""
        content = self.load(source)
        return read_page(content.body, content.url, content.content_type, name=content.name)

    def _load(self, source: str | Path) -> Content:
        if source == "":
            raise InputError("An empty name is neither a URL nor a file.")
        if typed := as_url(source):
            response = self._fetch(typed, typed, render=self.render)
            _refuse_archive(typed, response.body)
            content = Content(response.body, self.base_url or response.url, response.content_type, typed)
            if not (document_format(content.body) or content.data_format):
                check_type(response.url, response.content_type)
            return content
        name = display_name(str(source))
        if self.render:
            raise InputError(f"{name} cannot be rendered: a browser loads only pages at a URL.")
        body = sys.stdin.buffer.read(MAX_PAGE_BYTES + 1) if source == STANDARD_INPUT else read_file(source)
        _refuse_archive(name, body)
        check_content(name, body, any_type=True)
        return Content(body, self.base_url, None, name)

    def read_linked(self, source: str | Path, page: Page, href: str) -> str:
        """Return the text of a .bib file that a page links to within its site or folder, or "" if it is unavailable."""
        try:
            if typed := as_url(source):
                text = self._fetch_linked(typed, page, href)
            else:
                text = "" if source == STANDARD_INPUT else _read_beside(Path(source), href)
            check_bibtex(href, text)
        except (FetchError, InputError, OSError, ValueError):  # the last two are from a malformed address or path
            return ""
        if line := find_invalid_line(text):
            log.warning("Line %d of %r has letters that could not be read: the file is not valid UTF-8.", line, href)
        return text.replace("\0", "")

    @cached_property
    def hosts(self) -> "Hosts":
        """The rate limit of each host."""
        from pubwatch.fetch.hosts import Hosts  # imported late, because reading a file does not need it

        return Hosts(self._settings.delay)

    def _fetch_linked(self, typed: str, page: Page, href: str) -> str:
        address = typed if self.base_url else page.url or typed
        url = join_url(address, href) if self.base_url else page.resolve(href) or ""
        is_admitted = partial(Scope(address).admits_file, source=address)
        if not url.startswith(("http://", "https://")) or not is_admitted(url):
            return ""
        response = self._fetch(typed, url, is_admitted)
        return decode(response.body, response.content_type)

    def run(self, typed: str, work: Callable[["Fetcher"], Awaitable[T]]) -> T:
        """Run `work` with a fetcher for the site at a typed URL, within the time that is left."""
        # Loading the HTTP client takes longer than extracting a file does.
        import asyncio

        from pubwatch.fetch.background import stream
        from pubwatch.fetch.http import open_fetcher

        async def run(emit: Callable[[T], None]) -> None:
            async with (
                asyncio.timeout(self._seconds and self._started_at + self._seconds - time.monotonic()),
                open_fetcher(typed, self._settings, self.hosts, one_off=self._one_off) as fetcher,
            ):
                emit(await work(fetcher))

        try:
            [result] = stream(run)
        except TimeoutError:
            raise FetchError(f"{typed} could not be fetched within {self._seconds} seconds.") from None
        return result

    def _fetch(
        self, typed: str, url: str, may_follow: Callable[[str], bool] = lambda _: True, *, render: bool = False
    ) -> "Response":
        from pubwatch.fetch.browser.renderer import Renderer

        async def fetch(fetcher: "Fetcher") -> "Response":
            response = await fetcher.fetch(url, may_follow=may_follow, any_type=True)
            content = Content(response.body, response.url, response.content_type, url)
            if render and not (document_format(response.body) or content.data_format):
                check_type(response.url, response.content_type)
                return (await Renderer(fetcher).render(response)).response
            return response

        response = self.run(typed, fetch)
        if len(response.body) > self.max_bytes:
            raise FetchError(f"{url} is larger than {self.max_bytes // 1_000_000} MB, the limit here.")
        return response


def _refuse_archive(name: str, body: bytes) -> None:
    head = body[:HEAD_BYTES]
    if head.startswith(GZIP):
        with suppress(zlib.error):
            head = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, HEAD_BYTES)
    if head.startswith(b"WARC/"):
        raise InputError(f"{name} is a web archive: use `pubwatch scan` to get the papers in it.")


def as_url(source: str | Path) -> str | None:
    is_url = isinstance(source, str) and looks_like_url(source.strip()) and not os.path.lexists(source)
    return canonical_url(str(source)) if is_url else None


def _read_beside(page: Path, href: str) -> str:
    """Read a file that a local page links to. The page is untrusted, so the file must be inside its folder."""
    folder = page.parent.resolve()
    path = (folder / unquote(href.partition("?")[0])).resolve()
    if not path.is_relative_to(folder) or not path.is_file():
        return ""
    body = read_file(path)
    check_content(str(path), body)
    return decode(body)


def read_file(path: str | Path) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_PAGE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.") from None
    except IsADirectoryError:
        raise InputError(f"{Path(path)} is a folder; name the pages in it, as in {Path(path, '*.html')}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
