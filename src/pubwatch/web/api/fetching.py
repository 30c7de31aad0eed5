"""Fetching a page that a user has named, with the guard and the manners of a check."""

import time
from pathlib import Path

from pubwatch.fetch import host_of
from pubwatch.page import Page
from pubwatch.settings import Settings
from pubwatch.sources import Sources
from pubwatch.web.api.bodies import MOST_BYTES, within_limit

#: For a page together with its robots.txt, its redirects, its .bib files and the waits between them.
MOST_SECONDS = 40


class GuardedSources(Sources):
    """Unlike on the command line, naming a private host does not allow it."""

    def __init__(self, url: str, settings: Settings) -> None:
        super().__init__(settings, one_off=False, seconds=MOST_SECONDS, max_bytes=MOST_BYTES)
        # The call or check that held the host's lease before may only just have had its answer.
        self.hosts[host_of(url)].answered_at = time.monotonic()

    def read(self, source: str | Path) -> Page:
        return within_limit(super().read(source))
