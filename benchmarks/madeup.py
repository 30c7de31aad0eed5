"""Made-up sites for the crawl and the check, served on loopback by a process of their own."""

import asyncio
import hashlib
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from aiohttp import web

CRAWLED_PAGES = 2000
PAPERS = 30
WORDS = """
    the a of and to in for with on our we is are will students course campus office week term room building library
    garden visit open evening help advice form apply travel housing meeting council summer winter staff new local team
    safety parking fees welcome support plan water city history music sport health green shared public
""".split()  # noqa: SIM905
TERMS = """
    tidal mixing sediment estuary salt marsh acoustic storm surge inlet sandbar coastal erosion wave model flux dune
    delta current turbulence nutrient transport shelf plume ice seasonal vertical inverse robust sparse dynamics
""".split()  # noqa: SIM905
NAMES = ["M. Li", "A. Sousa", "K. Berg", "T. Okafor", "R. Haddad", "J. Novak", "S. Tanaka", "P. Moreau"]
VENUES = ["Marine Geology", "Ocean Engineering", "Journal of Coastal Research", "Continental Shelf Research"]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
MONTHS = ["January", "March", "May", "June", "September", "November"]


def invent_word(rng: random.Random, syllables: int) -> str:
    return "".join(rng.choices(SYLLABLES, k=syllables))


def _phrase(rng: random.Random, length: int, words: list[str] = WORDS) -> str:
    return " ".join(rng.choices(words, k=length)).capitalize()


def _prose(rng: random.Random, paragraphs: int) -> str:
    def paragraph() -> str:
        date = f"{rng.randint(1, 28)} {rng.choice(MONTHS)} {rng.randint(2015, 2026)}"
        sentences = ". ".join(_phrase(rng, rng.randint(8, 22)) for _ in range(6))
        return f'<h2>{_phrase(rng, 3)}</h2>\n<p class="date">{date}</p>\n<p>{sentences}.</p>\n'

    return "".join(paragraph() for _ in range(paragraphs))


def _page(title: str, menu: list[tuple[str, str]], content: str) -> str:
    items = "".join(f'<li class="menu-item"><a class="nav-link" href="{to}">{text}</a></li>\n' for to, text in menu)
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>\n'
        '<link rel="stylesheet" href="/site.css"><script src="/site.js"></script></head>\n'
        f'<body><nav><ul class="menu">\n{items}</ul></nav>\n<main><h1>{title}</h1>\n{content}</main>\n'
        "<footer><p>© 2026 Harbour College</p></footer></body></html>\n"
    )


def _crawled_page(number: int) -> str:
    """About 15 KB: a menu of 30 links that all pages share, dated prose, and ten links of its own."""

    def link(to: int) -> tuple[str, str]:
        return f"/campus/{to}.html" if to else "/", _phrase(random.Random(-to), 2)

    rng = random.Random(number)
    onward = [(2 * number + step) % CRAWLED_PAGES for step in (1, 2)] + rng.sample(range(CRAWLED_PAGES), 8)
    related = "".join('<li><a href="{}">{}</a></li>\n'.format(*link(to)) for to in onward)
    return _page(_phrase(rng, 3), [link(to) for to in range(30)], f"{_prose(rng, 19)}<ul>{related}</ul>")


def _watched_page(folder: str, is_list: bool) -> str:
    rng, menu = random.Random(folder), [("./", "Home"), ("papers.html", "Publications")]
    if not is_list:
        return _page("Mei Li", menu, _prose(rng, 2))
    items = "".join(
        f"<li>{', '.join(rng.sample(NAMES, 3))}. {_phrase(rng, 8, TERMS)}. <i>{rng.choice(VENUES)}</i>, "
        f'{rng.randint(1, 90)}(2):{10 * n + 1}-{10 * n + 9}, {2025 - n // 2}. <a href="{n}.pdf">PDF</a></li>\n'
        for n in range(PAPERS)
    )
    return _page("Publications", menu, f"<ul>{items}</ul>")


@cache
def _body(host: str, path: str) -> bytes | None:
    folder, _, name = path.rpartition("/")
    if path == "/robots.txt":
        return b"User-agent: *\nDisallow: /private/\n"
    if folder.startswith("/~") and name in ("", "papers.html"):
        return _watched_page(host + folder, bool(name)).encode()
    if path == "/" or folder == "/campus":
        return _crawled_page(int(name.removesuffix(".html") or 0)).encode()
    return None


async def _serve(hosts: int) -> None:
    pages = 0

    async def answer(request: web.BaseRequest) -> web.Response:
        nonlocal pages
        if request.path == "/count":
            counted, pages = pages, 0
            return web.Response(text=str(counted))
        if (body := _body(request.host, request.path)) is None:
            return web.Response(status=404)
        pages += request.path != "/robots.txt"
        headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()[:16]}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304, headers=headers)
        return web.Response(body=body, headers=headers, content_type="text/html", charset="utf-8")

    server, loop = web.Server(answer, access_log=None), asyncio.get_running_loop()
    listeners = [await loop.create_server(server, "127.0.0.1", 0) for _ in range(hosts)]
    print(*(f"http://127.0.0.1:{each.sockets[0].getsockname()[1]}" for each in listeners), flush=True)
    await asyncio.Event().wait()


@contextmanager
def served(hosts: int) -> Iterator[list[str]]:
    """Serve `hosts` hosts and yield their origins. /count returns the number of pages requested since its last use."""
    with subprocess.Popen([sys.executable, __file__, str(hosts)], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(iter(server.stdout or ())).split()
        finally:
            server.terminate()


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1])))
