"""Fetch a page that a user names, with the same address guard, robots.txt rules and delays as a check."""

import time
from pathlib import Path

from pubwatch.fetch import host_of
from pubwatch.page import Page
from pubwatch.settings import Settings
from pubwatch.sources import Sources
from pubwatch.web.api.bodies import MAX_BYTES, check_text_length

#: The total time for a page, its robots.txt, redirects and .bib files, and the delays between them.
MAX_SECONDS = 40


class GuardedSources(Sources):
    """Sources that refuse private hosts even when the user names one, unlike the command line."""

    def __init__(self, url: str, settings: Settings) -> None:
        super().__init__(settings, one_off=False, seconds=MAX_SECONDS, max_bytes=MAX_BYTES)
        # Wait one delay first: the previous holder of the host's lease may just have made a request.
        self.hosts[host_of(url)].answered_at = time.monotonic()

    def read(self, source: str | Path) -> Page:
        return check_text_length(super().read(source))
