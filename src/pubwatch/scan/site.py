"""The scan of one site: crawl it, judge each page that is new or has changed, and complete its lists."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from pubwatch import words
from pubwatch.crawl.crawler import SOUGHT, Crawler
from pubwatch.crawl.fetcher import Fetcher, Response
from pubwatch.crawl.frontier import Lead
from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError
from pubwatch.lists import models_version, promise
from pubwatch.page import Link
from pubwatch.scan.bibliographies import Bibliographies
from pubwatch.scan.reading import completed, judged, owner_for
from pubwatch.scan.results import PageState, Scan, Site

#: The text of a link in a pager or a row of years: "2", "[3]", "2019年", "2010-2014", "»".
PAGE_NUMBER = re.compile(r"\W*(\d{1,3}|(19|20)\d\d(年度?|년|s)?(\W+\d{2,4})?)\W*|[›»>→]{1,2}")


async def scan_one(
    site: Site, last: Sequence[PageState], fetcher: Fetcher, on_page: Callable[[PageState], None]
) -> Scan:
    version = models_version()
    # What other models made of a page says nothing now, so such a page is fetched and judged as if it were new.
    known = {page.url: page for page in last if page.models_version == version}
    pages: list[PageState] = []

    def read(response: Response, lead: Lead) -> tuple[Link, ...]:
        old = known.get(response.url)
        if old and old.body_hash == response.body_hash:
            page = replace(old, etag=response.etag, last_modified=response.last_modified)
        else:
            page = judged(response, lead, version)
        pages.append(page)
        on_page(page)
        return page.links

    def continues(link: Link) -> bool:
        return _continues(pages[-1], link)

    scope = Scope(site.url, site.scope, external=site.external)
    crawler = Crawler(fetcher, scope, promise, read, known, continues)
    try:
        await crawler.run(site.url, site.max_pages)
    except FetchError as problem:
        return Scan(site, error=str(problem))
    files = Bibliographies(fetcher, scope, last)
    for number, page in enumerate(pages):
        if page.verdict.index:
            pages[number] = completed(replace(page, bibliographies=await files.of(page)), owner_for(page, pages))
    failures = (*crawler.failures, *files.failures)
    return Scan(site, tuple(pages), failures, budget_spent=crawler.budget_spent, is_whole=True)


def _continues(page: PageState, link: Link) -> bool:
    """Whether a link leads from a list, or from a page that only names its years, to more of that list."""
    if page.verdict.index != "dedicated" and not any(promise(text, page.url) >= SOUGHT for text in page.anchors):
        return False
    text = link.text.lower().strip()
    return bool(PAGE_NUMBER.fullmatch(text)) or text.strip(" ›»>→‹«<←.…") in words.keywords("link", "next")
