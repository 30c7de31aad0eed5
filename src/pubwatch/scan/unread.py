"""Tracks the pages that a site's first check could not read. What they turn out to hold was there before."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from pubwatch.scan.results import Scan
from pubwatch.scan.state import PageState


def list_unread(scan: Scan) -> set[str]:
    """Return the URLs that failed for now, or that gave a challenge, a login wall or a placeholder."""
    failed = {failure.url for failure in scan.failures if not failure.gone}
    return failed | {page.route.linked_as or page.url for page in scan.pages if page.extraction.is_stand_in}


def update_unread(unread: Collection[str], before: Sequence[PageState], scan: Scan) -> set[str]:
    """Drop the pages that a scan has read, and add the unknown pages that then failed: they may be behind those."""
    left = set(unread) - _read_urls(scan.pages)
    return left if len(left) == len(unread) else left | (list_unread(scan) - _read_urls(before))


def find_revealed(before: Sequence[PageState], pages: Sequence[PageState], unread: Collection[str]) -> set[str]:
    """Return the URLs of the pages that were unread, and of the unknown pages that were reached through them."""
    known, behind = _read_urls(before), defaultdict(list)
    entry = next((page.url for page in pages if page.hints.is_entry), "")
    for page in pages:
        if page.url not in known:
            behind[page.route.linked_from or entry].append(page.url)
    waiting = [page.url for page in pages if page.url in unread or page.route.linked_as in unread]
    revealed = set()
    while waiting:
        revealed.add(url := waiting.pop())
        waiting += behind.pop(url, ())
    return revealed


def _read_urls(pages: Sequence[PageState]) -> set[str]:
    return {url for page in pages if not page.extraction.is_stand_in for url in (page.url, page.route.linked_as)}
