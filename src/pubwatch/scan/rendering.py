"""Which pages of a site are loaded in the browser, and when what it shows is not to be believed."""

from pubwatch.crawl.crawler import LIKELY
from pubwatch.crawl.frontier import Lead
from pubwatch.errors import FetchError
from pubwatch.fetch.browser.renderer import Rendered
from pubwatch.fetch.fetcher import Response
from pubwatch.lists import promise
from pubwatch.page import Page
from pubwatch.scan.last_scan import NAMES_A_LIST
from pubwatch.scan.notices import SCRIPT, is_scripted
from pubwatch.scan.results import PageState
from pubwatch.text.titles import letters


def needs_browser(response: Response, lead: Lead, as_sent: PageState) -> bool:
    """Whether a script may add a list to a page, or the links that lead to one."""
    priority = max(lead.priority, promise("", response.url))
    if not lead.is_entry and priority < LIKELY:
        return False
    page = Page(response.body, response.url, response.content_type)
    if not as_sent.verdict.index and (lead.is_entry or priority >= NAMES_A_LIST):
        return bool(SCRIPT.search(page.html))
    return is_scripted(page, is_sought=False)


def check_whole(rendered: Rendered, page: PageState, old: PageState | None) -> None:
    """Raise `FetchError` if papers have gone while a request failed. One that failed before too, such as a
    counter of visitors, is not what held them."""
    if old and _titles(old) - _titles(page):
        for url, sentence in rendered.failures.items():
            if url not in old.unloaded:
                raise FetchError(f"{page.url} did not load in full. {sentence}")


def _titles(page: PageState) -> set[str]:
    return {letters(citation.title) for citation in page.verdict.citations}
