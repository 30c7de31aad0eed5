"""Several departments at once."""

import asyncio
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from pubwatch.discovery.department.findings import Survey
from pubwatch.discovery.department.roster import survey_of, websites_in
from pubwatch.discovery.department.walk import Walk
from pubwatch.discovery.homepages.method import Method
from pubwatch.errors import FetchError
from pubwatch.fetch.background import stream
from pubwatch.fetch.fetcher import open_fetcher
from pubwatch.fetch.hosts import Hosts
from pubwatch.settings import Settings

DEPARTMENTS_AT_ONCE = 4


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
    """Yield a survey for each canonical URL, as each is finished.

    `one_off` says that the user typed these URLs just now, so each crawl may reach its own host even if it is private.
    `on_page` hears each page's URL. It is called in the caller's thread, where no event loop is running.
    """

    async def survey_all(emit: Callable[[Survey | str], None]) -> None:
        hosts, room = Hosts(settings.delay), asyncio.Semaphore(DEPARTMENTS_AT_ONCE)

        async def survey(url: str) -> None:
            async with room, open_fetcher(url, settings, hosts, one_off=one_off) as fetcher:
                walk = Walk(url, method, fetcher, max_pages=max_pages, external=external, judge=judge, on_page=emit)
                try:
                    await walk.enter()
                except FetchError as problem:
                    emit(Survey(url, error=str(problem)))
                    return
                await walk.hop(await asyncio.wrap_future(judge.submit(websites_in, walk.trail, method)))
            emit(await asyncio.wrap_future(judge.submit(survey_of, url, walk.trail, method)))

        with ThreadPoolExecutor(1, "pubwatch-reading") as judge:
            await asyncio.gather(*map(survey, urls))

    with closing(stream(survey_all)) as results:
        for result in results:
            if isinstance(result, Survey):
                yield result
            elif on_page:
                on_page(result)
