"""Decides whether a site has moved, from what its pages say and what the new address lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from pubwatch.crawl.scope import Scope
from pubwatch.fetch import page_key
from pubwatch.scan.notices import profile_at
from pubwatch.scan.state import PageState, collect_titles
from pubwatch.scan.wording import MAX_NEW_ADDRESSES

#: The page budget for a look at a new address.
MAX_PROBE_PAGES = 30


@dataclass(frozen=True, slots=True)
class Move:
    """A site's claim to have moved."""

    url: str
    #: This scan has looked at the address, and has found mostly the known papers there.
    is_probed: bool = False
    is_confirmed: bool = False

    @property
    def notice(self) -> str:
        return f"The site says that it has moved to {self.url}"


def select_addresses(pages: Sequence[PageState], scope: Scope) -> list[str]:
    """Return the new addresses that the pages give, except those that the site's crawl covers already."""
    lists = {page_key(url) for page in pages if page.verdict.index for url in (page.url, page.route.linked_as) if url}
    urls = (
        url
        for page in pages
        if scope.contains(page.url)
        for url in page.extraction.new_addresses
        if not (scope.contains(url) or profile_at(url) or "@" in page_key(url).host)
        and (page.hints.is_entry or page_key(url) not in lists)
    )
    return list(dict.fromkeys(urls))[:MAX_NEW_ADDRESSES]


def is_same_site(known: Sequence[PageState], there: Sequence[PageState], old: Scope) -> bool:
    """Return whether the pages at a new address list mostly the known papers.

    One side may be a selection or years behind, but a co-author or a department shares too small a part.
    """
    there = [page for page in there if not old.contains(page.url)]
    if any(old.contains(url) for page in there for url in page.extraction.new_addresses):
        return False  # two pages that point at each other would move the site every night
    ours, theirs = collect_titles(known), collect_titles(there)
    shared, (fewer, more) = len(ours & theirs), sorted((len(ours), len(theirs)))
    return 2 * shared > fewer and 4 * shared >= more
