"""Finds the papers that scripts would add to a single page, for `extract`."""

from collections.abc import Sequence

from pubwatch.crawl.scope import Scope
from pubwatch.fetch.fetcher import Fetcher
from pubwatch.identity import distinct
from pubwatch.lists import Item, Verdict
from pubwatch.lists.completion import FULL_LIST
from pubwatch.page import Page
from pubwatch.scan.files.following import FEW_PAPERS, FileFollower
from pubwatch.scan.files.inline import read_inline_items
from pubwatch.scan.files.script_links import find_page_files
from pubwatch.scan.last_scan import LastScan
from pubwatch.scan.reading import is_list_missing
from pubwatch.scan.state import PageState
from pubwatch.text.titles import letters_only


def find_drawn_items(page: Page, shown: Sequence[Item]) -> tuple[list[Item], PageState | None]:
    """Return the items in the page's inline scripts, and a state with the files to fetch, if there are any."""
    count = sum(not item.dropped for item in shown)
    items = read_inline_items(page, shown)[0] if count < FULL_LIST else []
    count += len(items)
    is_missing = count < FEW_PAPERS or is_list_missing(page, count, is_named=True)
    files = tuple(file for file in find_page_files(page) if file.kind == "list" or (is_missing and file.kind != "cv"))
    return items, PageState(page.url, Verdict(None), files=files) if files and page.url else None


async def fetch_drawn_items(fetcher: Fetcher, state: PageState, shown: Sequence[Item], max_bytes: int) -> list[Item]:
    last = LastScan((), has_browser=False, is_conditional=False)
    follower = FileFollower(fetcher, Scope(state.url, "page"), last, None, max_bytes=max_bytes)
    await follower.follow([state], is_whole=True)
    titles = {letters_only(item.citation.title) for item in shown if not item.dropped}
    found = distinct([citation for file in follower.files.values() for citation in file.verdict.citations])
    return [Item(range(0), each, heading=each.section) for each in found if letters_only(each.title) not in titles]
