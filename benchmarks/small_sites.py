"""Many made-up sites of two pages and five papers, served on loopback by a process of their own."""

import asyncio
import resource
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from multiprocessing.connection import Connection
from random import Random

from aiohttp import web

from benchmarks.madeup import TERMS, VENUES, invent_word

SITES_ON_A_HOST = 10
PAPERS = 5
GIVEN_NAMES = ["Nils", "Mei", "Ana", "Tunde", "Rana", "Jan", "Sora", "Paula", "Karl", "Irene"]


def write_pages(number: str) -> tuple[str, str]:
    """Return a researcher's homepage and list."""
    random = Random(number)
    given, surname = random.choice(GIVEN_NAMES), invent_word(random, 4).title()
    items = (
        f"<li>{given[0]}. {surname} and K. {invent_word(random, 3).title()} ({2015 + paper}). "
        f"{' '.join(random.sample(TERMS, 4)).capitalize()} in the {invent_word(random, 4).title()} basin. "
        f"<i>{random.choice(VENUES)}</i>, {random.randint(1, 90)}(2), {page}-{page + 9}.</li>"
        for paper, page in enumerate(random.sample(range(1, 900), PAPERS))
    )
    name = f"{given} {surname}"
    home = f"<title>{name}</title><h1>{name}</h1><p>I study coasts.<p><a href=papers.html>Publications</a>"
    return home, f"<title>Publications</title><h1>Publications</h1><ol>{''.join(items)}</ol>"


async def answer(request: web.BaseRequest) -> web.Response:
    folder, _, file = request.path.removeprefix("/~").partition("/")
    if not folder.isdecimal() or file not in ("", "papers.html"):
        return web.Response(status=404)
    if request.headers.get("If-None-Match") == '"1"':
        return web.Response(status=304)
    return web.Response(text=write_pages(folder)[bool(file)], content_type="text/html", headers={"ETag": '"1"'})


def serve(hosts: int, parent: Connection) -> None:
    async def run() -> None:
        handler, loop = web.Server(answer, access_log=None), asyncio.get_running_loop()
        servers = [await loop.create_server(handler, "127.0.0.1", 0) for _ in range(hosts)]
        parent.send([server.sockets[0].getsockname()[1] for server in servers])
        await asyncio.to_thread(parent.poll, None)

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
    asyncio.run(run())


@contextmanager
def served(sites: int) -> Iterator[list[str]]:
    """Serve the sites and yield their URLs. Each port counts as a host."""
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    server = context.Process(target=serve, args=(-(-sites // SITES_ON_A_HOST), theirs))
    server.start()
    try:
        ports = ours.recv()
        yield [f"http://127.0.0.1:{ports[site // SITES_ON_A_HOST]}/~{site}/" for site in range(sites)]
    finally:
        server.kill()
        server.join()
