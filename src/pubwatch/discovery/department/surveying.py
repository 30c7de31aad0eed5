"""Crawl several departments concurrently."""

import asyncio
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from pubwatch.discovery.department.findings import Survey
from pubwatch.discovery.department.roster import build_survey, find_member_websites
from pubwatch.discovery.department.walk import DepartmentCrawl
from pubwatch.discovery.homepages.method import Method
from pubwatch.errors import FetchError
from pubwatch.fetch.background import stream
from pubwatch.fetch.hosts import Hosts
from pubwatch.fetch.http import open_fetcher
from pubwatch.settings import Settings

MAX_CONCURRENT_DEPARTMENTS = 4


def survey_departments(
    urls: Sequence[str],
    method: Method,
    settings: Settings,
    *,
    one_off: bool,
    max_pages: int,
    external: bool = True,
    on_page: Callable[[str], None] | None = None,
) -> Generator[Survey, None, None]:
    """Yield a survey for each canonical URL as its crawl finishes.

    `one_off` means that the user has just typed these URLs, so each crawl may reach its own host even if that is
    private. `on_page` receives each page's URL. It is called in the caller's thread, where no event loop is running.
    """

    async def survey_all(emit: Callable[[Survey | str], None]) -> None:
        hosts, slots = Hosts(settings.delay), asyncio.Semaphore(MAX_CONCURRENT_DEPARTMENTS)

        async def survey(url: str) -> None:
            async with slots, open_fetcher(url, settings, hosts, one_off=one_off) as fetcher:
                crawl = DepartmentCrawl(
                    url, method, fetcher, max_pages=max_pages, external=external, executor=executor, on_page=emit
                )
                try:
                    await crawl.crawl_department()
                except FetchError as error:
                    emit(Survey(url, error=str(error)))
                    return
                await crawl.crawl_websites(
                    await asyncio.wrap_future(executor.submit(find_member_websites, crawl.trail, method))
                )
            emit(await asyncio.wrap_future(executor.submit(build_survey, url, crawl.trail, method)))

        with ThreadPoolExecutor(1, "pubwatch-reading") as executor:
            await asyncio.gather(*map(survey, urls))

    with closing(stream(survey_all)) as results:
        for result in results:
            if isinstance(result, Survey):
                yield result
            elif on_page:
                on_page(result)
