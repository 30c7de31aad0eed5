"""Decides which pages are loaded in the browser, and rejects a page that loaded only in part."""

from pubwatch.crawl.crawler import LIKELY_PRIORITY
from pubwatch.crawl.frontier import PageRequest
from pubwatch.errors import FetchError
from pubwatch.fetch.browser.renderer import Rendered
from pubwatch.lists import link_score
from pubwatch.scan.last_scan import NAMES_A_LIST
from pubwatch.scan.notices import looks_scripted
from pubwatch.scan.reading import ReadPage
from pubwatch.scan.state import PageState, collect_titles


def needs_browser(unrendered: ReadPage, lead: PageRequest) -> bool:
    """Return whether a script may add a list to the page, or the links that lead to one."""
    priority = max(lead.priority, link_score("", unrendered.state.url))
    if not lead.is_entry and priority < LIKELY_PRIORITY:
        return False
    if not unrendered.state.verdict.index and (lead.is_entry or priority >= NAMES_A_LIST):
        return unrendered.page.scripting.has_script
    return looks_scripted(unrendered.page, is_sought=False)


def check_fully_loaded(rendered: Rendered, page: PageState, old: PageState | None) -> None:
    """Raise `FetchError` if papers are missing and a request failed.

    A request that also failed last time, such as one for a visitor counter, cannot be the cause.
    """
    if old and collect_titles([old]) - collect_titles([page]):
        for url, sentence in rendered.failures.items():
            if url not in old.rendering.unloaded:
                raise FetchError(f"{page.url} did not load in full. {sentence}")
