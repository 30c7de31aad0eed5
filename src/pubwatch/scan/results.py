"""What a scan is given and what it gives back. All of it can be pickled."""

from collections import defaultdict
from dataclasses import dataclass, field

from pubwatch.citations import Citation
from pubwatch.fetch.failures import Failure
from pubwatch.identity import distinct
from pubwatch.lists.results import Verdict
from pubwatch.page import Link
from pubwatch.settings import MAX_PAGES, ScopeName

__all__ = ["Bibliography", "Failure", "PageState", "Scan", "Site"]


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


@dataclass(frozen=True, slots=True)
class Bibliography:
    """The .bib file of a whole list, as last seen in good order. Until it has been, it has only its `url`."""

    #: As linked, and after redirects.
    url: str
    found_at: str = ""
    etag: str | None = None
    last_modified: str | None = None
    body_hash: str = ""
    text: str = field(default="", repr=False)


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
    #: The researcher whom an entry page names.
    owner: str | None = None
    bibliographies: tuple[Bibliography, ...] = ()
    #: The list's papers that only its .bib files have. They are not in the verdict, so they can raise no alert.
    unlisted: tuple[Citation, ...] = ()
    #: What from beyond the page has gone into the verdict: the hashes of those files and the site's owner.
    completed_by: tuple[str, ...] = ()
    #: The way to the page: its URL before redirects, and the page that links to it.
    linked_as: str = ""
    linked_from: str = ""
    is_from_sitemap: bool = False
    #: It was linked as a list, or as more of one.
    is_sought: bool = False
    #: It shows no list, but looks as if a script would draw one.
    is_scripted: bool = False
    #: A list that the whole site has been searched for in vain. The next check need not search again.
    is_missing: bool = False
    #: On the entry page: links of the site that failed, and that the next check is to try again.
    to_retry: tuple[str, ...] = ()
    #: The user has said that it is a list, which `judge` is told too.
    is_marked: bool = False
    #: A browser was at hand when it was read.
    had_browser: bool = False
    #: It was loaded in that browser.
    is_rendered: bool = False
    #: The scripts and data that it asked for in vain.
    unloaded: tuple[str, ...] = ()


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
    #: Why the site has no list that can be read, where that can be told: one sentence.
    notice: str | None = None
    #: The whole site was crawled, rather than only its lists and the pages that lead to them.
    is_whole: bool = False
    #: The seconds for which the server has asked to be left alone.
    retry_after: float | None = None

    @property
    def lists(self) -> tuple[PageState, ...]:
        return tuple(page for page in self.pages if page.verdict.index)

    @property
    def citations(self) -> list[Citation]:
        """The site's publications. A paper that is on several pages is given once, from a dedicated list if on one."""
        lists = sorted(self.lists, key=lambda page: page.verdict.index != "dedicated")
        return distinct([citation for page in lists for citation in page.verdict.citations] + self._unlisted())

    def _unlisted(self) -> list[Citation]:
        """The papers of the .bib files that none of the lists which share a file shows."""
        by_files = defaultdict(list)
        for page in self.lists:
            by_files[frozenset(file.url for file in page.bibliographies)].append(page.unlisted)
        unlisted = []
        for first, *others in by_files.values():
            titles = [{citation.title for citation in other} for other in others]
            unlisted += [citation for citation in first if all(citation.title in each for each in titles)]
        return unlisted
