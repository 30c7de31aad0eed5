"""What a scan is given and what it gives back. All of it can be pickled."""

from dataclasses import dataclass, field

from pubwatch.changes import distinct
from pubwatch.citations import Citation
from pubwatch.crawl.failures import Failure
from pubwatch.lists.listing import Verdict
from pubwatch.page import Link
from pubwatch.settings import MAX_PAGES, ScopeName

__all__ = ["Failure", "PageState", "Scan", "Site"]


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


@dataclass(frozen=True, slots=True)
class PageState:
    """A page as last seen: enough to ask whether it changed, and to go on without parsing it if it did not."""

    #: Where the page was found, after redirects.
    url: str
    etag: str | None
    last_modified: str | None
    body_hash: str
    links: tuple[Link, ...] = field(repr=False)
    verdict: Verdict
    models_version: str
    #: The body, kept for lists and for the entry page, whose few papers may grow into a list.
    content: bytes | None = field(repr=False)
    content_type: str | None
    #: The rest of what `judge` was told, so that `content` can be judged again alike.
    anchors: tuple[str, ...] = ()
    is_entry: bool = False


@dataclass(frozen=True, slots=True)
class Scan:
    """One visit to a site."""

    site: Site
    #: In the order fetched, so the entry page is first.
    pages: tuple[PageState, ...] = ()
    failures: tuple[Failure, ...] = ()
    #: Why the entry page could not be fetched. There are no pages then.
    error: str | None = None
    #: The crawl stopped with links still to follow.
    budget_spent: bool = False

    @property
    def lists(self) -> tuple[PageState, ...]:
        return tuple(page for page in self.pages if page.verdict.index)

    @property
    def citations(self) -> list[Citation]:
        """The site's publications. A paper that is on several pages is given once, from a dedicated list if on one."""
        lists = sorted(self.lists, key=lambda page: page.verdict.index != "dedicated")
        return distinct([citation for page in lists for citation in page.verdict.citations])
