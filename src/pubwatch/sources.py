"""What `extract` is given, a URL, a file or standard input, to a `Page`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from pubwatch.crawl import canonical_url, looks_like_url
from pubwatch.crawl.hosts import Hosts
from pubwatch.crawl.media import MAX_PAGE_BYTES, check_content
from pubwatch.errors import InputError
from pubwatch.page import Page
from pubwatch.settings import Settings

if TYPE_CHECKING:
    from pubwatch.crawl.fetcher import Response

STANDARD_INPUT = "-"


def name_of(source: str) -> str:
    return "standard input" if source == STANDARD_INPUT else source


class Sources:
    """Reads single pages. Those from one host are paced like the pages of a crawl."""

    def __init__(self, settings: Settings, base_url: str | None = None) -> None:
        self._settings, self._hosts = settings, Hosts(settings.delay)
        self._base_url = None if base_url is None else canonical_url(base_url)

    def read(self, source: str | Path) -> Page:
        """A string that could be either a file or a URL without a scheme is the file, if there is one."""
        if source == "":
            raise InputError("An empty name is neither a URL nor a file.")
        if isinstance(source, str) and looks_like_url(source.strip()) and not os.path.lexists(source):
            response = self._fetch(canonical_url(source))
            return Page(response.body, self._base_url or response.url, response.content_type)
        body = sys.stdin.buffer.read(MAX_PAGE_BYTES + 1) if source == STANDARD_INPUT else _read_file(source)
        check_content(name_of(str(source)), body)
        return Page(body, self._base_url)

    def _fetch(self, url: str) -> "Response":
        # Loading the HTTP client takes longer than extracting a file does.
        from pubwatch.crawl.background import stream
        from pubwatch.crawl.fetcher import open_fetcher

        async def fetch(emit: Callable[["Response"], None]) -> None:
            async with open_fetcher(url, self._settings, self._hosts, one_off=True) as fetcher:
                emit(await fetcher.fetch(url))

        [response] = stream(fetch)
        return response


def _read_file(path: str | Path) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_PAGE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.") from None
    except IsADirectoryError:
        raise InputError(f"{Path(path)} is a folder; name the pages in it, as in {Path(path, '*.html')}.") from None
    except OSError as problem:
        raise InputError(f"{path} cannot be read: {problem.strerror}.") from None
