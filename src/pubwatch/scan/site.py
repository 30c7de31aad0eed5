"""The scan of one site: crawl it, and judge each page that is new or has changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pubwatch.crawl.crawler import Crawler
from pubwatch.crawl.fetcher import Fetcher, Response
from pubwatch.crawl.frontier import Lead
from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError
from pubwatch.lists import judge, models_version, promise
from pubwatch.page import Link, Page
from pubwatch.scan.results import PageState, Scan, Site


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
            page = _judged(response, lead, version)
        pages.append(page)
        on_page(page)
        return page.links

    crawler = Crawler(fetcher, Scope(site.url, site.scope, external=site.external), promise, read, known)
    try:
        await crawler.run(site.url, site.max_pages)
    except FetchError as problem:
        return Scan(site, error=str(problem))
    return Scan(site, tuple(pages), tuple(crawler.failures), budget_spent=crawler.budget_spent)


def _judged(response: Response, lead: Lead, version: str) -> PageState:
    page = Page(response.body, response.url, response.content_type)
    verdict = judge(page, lead.anchors, is_entry=lead.is_entry)
    return PageState(
        url=response.url,
        etag=response.etag,
        last_modified=response.last_modified,
        body_hash=response.body_hash,
        links=tuple(dict.fromkeys(page.links)),
        verdict=verdict,
        models_version=version,
        content=response.body if verdict.index or lead.is_entry else None,
        content_type=response.content_type,
        anchors=lead.anchors,
        is_entry=lead.is_entry,
    )
