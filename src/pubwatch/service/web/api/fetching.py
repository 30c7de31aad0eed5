"""Fetching a page that a user has named, with the guard and the manners of a check."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from pubwatch.crawl import host_of
from pubwatch.crawl.background import stream
from pubwatch.crawl.fetcher import Response, open_fetcher
from pubwatch.crawl.hosts import Hosts
from pubwatch.errors import FetchError
from pubwatch.page import Page
from pubwatch.service.web.api.bodies import MOST_BYTES, within_limit
from pubwatch.settings import Settings
from pubwatch.sources import Sources

#: For a page together with its robots.txt, its redirects, its .bib files and the waits between them.
MOST_SECONDS = 40


class GuardedSources(Sources):
    """Unlike on the command line, naming a private host does not allow it."""

    def __init__(self, url: str, settings: Settings) -> None:
        super().__init__(settings)
        self._deadline = time.monotonic() + MOST_SECONDS
        self._hosts = Hosts(settings.delay)
        # The call or check that held the host's lease before may only just have had its answer.
        self._hosts[host_of(url)].answered_at = time.monotonic()

    def read(self, source: str | Path) -> Page:
        return within_limit(super().read(source))

    def _fetch(
        self, typed: str, url: str, may_follow: Callable[[str], bool] = lambda _: True, *, any_type: bool = False
    ) -> Response:
        async def fetch(emit: Callable[[Response], None]) -> None:
            async with (
                asyncio.timeout(self._deadline - time.monotonic()),
                open_fetcher(typed, self._settings, self._hosts, one_off=False) as fetcher,
            ):
                emit(await fetcher.fetch(url, may_follow=may_follow, any_type=any_type))

        try:
            [response] = stream(fetch)
        except TimeoutError:
            raise FetchError(f"{url} could not be fetched within {MOST_SECONDS} seconds.") from None
        if len(response.body) > MOST_BYTES:
            raise FetchError(f"{url} is larger than {MOST_BYTES // 1_000_000} MB, the limit of the API.")
        return response
