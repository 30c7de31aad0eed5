"""The input and the result of a scan. Both can be pickled."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pubwatch.citations import Citation
from pubwatch.fetch.failures import Failure
from pubwatch.identity import distinct
from pubwatch.scan.moves import Move
from pubwatch.scan.state import PageState
from pubwatch.settings import MAX_PAGES, ScopeName


@dataclass(frozen=True, slots=True)
class Site:
    """What to scan."""

    #: The entry page, as `canonical_url` gives it.
    url: str
    #: None lets the URL say how far the site reaches.
    scope: ScopeName | None = None
    #: Whether a link plainly worded as publications is followed to another host.
    external: bool = True
    max_pages: int = MAX_PAGES
    #: Whether the pages that scripts may fill are loaded in a browser.
    render: bool = False


class ScanJob(NamedTuple):
    """A site to scan."""

    site: Site
    #: Its pages as last seen.
    last: Sequence[PageState]
    recrawl: bool
    #: The names that its followers have given its researcher.
    names: Sequence[str] = ()
    #: Whether to look at an address to which it says that it has moved, unless that is `probed`.
    probes_moves: bool = False
    probed: str = ""
    #: Whether its pages will be the `last` of another scan. If not, they keep nothing for a comparison.
    is_stored: bool = True


@dataclass(frozen=True, slots=True)
class Scan:
    """One visit to a site."""

    site: Site
    #: In the order reached, so the entry page is first. Unless the scan is whole, some are as they last were.
    pages: tuple[PageState, ...] = ()
    failures: tuple[Failure, ...] = ()
    #: Why the entry page could not be fetched. There are no pages then.
    error: str | None = None
    #: The crawl stopped with links still to follow.
    budget_spent: bool = False
    #: Why the site has no list that can be read, where that can be told, or that it has moved: one sentence.
    notice: str | None = None
    #: The whole site was crawled, rather than only its lists and the pages that lead to them.
    is_whole: bool = False
    #: The server's Retry-After, in seconds.
    retry_after: float | None = None
    move: Move | None = None
    #: After an upgrade: the pages of the last scan, as today's extractor reads their stored content.
    upgraded: tuple[PageState, ...] | None = field(default=None, repr=False)

    @property
    def lists(self) -> tuple[PageState, ...]:
        return tuple(page for page in self.pages if page.verdict.index)

    @property
    def citations(self) -> list[Citation]:
        """The site's publications. A paper that is on several pages is given once, from a dedicated list if on one."""
        lists = sorted(self.lists, key=lambda page: page.verdict.index != "dedicated")
        return distinct([citation for page in lists for citation in page.verdict.citations])
