import asyncio

import pytest

from pubwatch.crawl.crawler import Crawler
from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError
from pubwatch.fetch.guard import Guard
from pubwatch.fetch.hosts import Hosts
from pubwatch.fetch.http import open_fetcher
from pubwatch.page import read_page
from pubwatch.settings import EVERY_NETWORK, Settings


class Reader:
    """It remembers nothing, and links worded "Wanted" are sought."""

    def __init__(self):
        self.known, self.leads = {}, {}

    def priority(self, text, url):
        return float(text == "Wanted")

    def continues(self, page, link):
        return False

    def recall(self, lead):
        return None

    async def read(self, response, lead):
        self.leads[response.url] = lead
        return read_page(response.body, response.url)


def crawl(url, max_pages=50, **scope):
    """The finished crawler, and the lead of each page that it read, by URL."""
    reader = Reader()

    async def run():
        async with open_fetcher(url, Settings(allow_private=EVERY_NETWORK), Hosts(0), one_off=True) as fetcher:
            crawler = Crawler(fetcher, Scope(url, **scope), reader)
            await crawler.enter(url)
            await crawler.follow(max_pages)
            return crawler

    return asyncio.run(run()), reader.leads


def links(*urls, text="more"):
    return "".join(f'<a href="{url}">{text}</a>' for url in urls)


def refresh(url):
    return f'<meta http-equiv="refresh" content="0; url={url}">'


def test_links_frames_and_refreshes_are_followed(serve):
    site = serve({"/": refresh("a"), "/a": '<frameset><frame src="b"></frameset>', "/b": links("c"), "/c": "<p>End"})
    _, read = crawl(site.url())
    assert {url: lead.is_entry for url, lead in read.items()} == {
        site.url(path): path != "/c" for path in ("/", "/a", "/b", "/c")
    }


def test_promising_links_come_first_and_a_spent_budget_is_told(serve):
    site = serve({"/": links("a", "b") + links("c", text="Wanted"), "/a": "a", "/b": "b", "/c": "c"})
    crawler, read = crawl(site.url(), max_pages=2)
    assert site.paths == ["/", "/c"]
    assert read[site.url("/c")].anchors == ("Wanted",)
    assert crawler.budget_spent


def test_dead_links_are_failures_that_do_not_spend_the_budget(serve):
    site = serve({"/": links("missing", "removed", "broken", "a"), "/removed": 410, "/broken": 500, "/a": "a"})
    crawler, read = crawl(site.url(), max_pages=2)
    assert site.url("/a") in read
    assert not crawler.budget_spent
    assert [(miss.failure.url, miss.failure.gone) for miss in crawler.misses] == [
        (site.url("/missing"), True),
        (site.url("/removed"), True),
        (site.url("/broken"), False),
    ]


def test_a_site_of_dead_links_still_ends(serve, monkeypatch):
    monkeypatch.setattr("pubwatch.crawl.crawler.MAX_WASTED_REQUESTS", 3)
    crawler, _ = crawl(serve({"/": links(*range(9))}).url())
    assert len(crawler.misses) == 3
    assert crawler.budget_spent


def test_a_dead_entry_page_is_an_error(serve):
    with pytest.raises(FetchError, match="404"):
        crawl(serve().url())


def test_other_files_are_neither_pages_nor_failures(serve):
    site = serve({"/": links("paper.PDF", "photo.jpg?size=2", "download"), "/download": b"%PDF-1.4"})
    crawler, read = crawl(site.url())
    assert (site.paths, list(read), crawler.misses) == (["/", "/download"], [site.url()], [])


def test_one_page_under_several_urls_counts_once(serve):
    home = links("index.html", "#top", "?utm_source=feed", "home.php", "old")
    site = serve({"/": home, "/index.html": home, "/home.php": home})
    site.pages["/old"] = site.redirect("/")
    _, read = crawl(site.url())
    assert list(read) == [site.url()]
    assert site.paths == ["/", "/home.php", "/old"]


def test_a_personal_folder_does_not_wander_into_its_host(serve):
    site = serve({"/~li/": links("/", "/~ana/", "cv", "gone"), "/~li/cv": "cv", "/": "home", "/~ana/": "ana"})
    site.pages["/~li/gone"] = site.redirect("/")
    crawl(site.url("/~li/"))
    assert site.paths == ["/~li/", "/~li/cv", "/~li/gone"]


def test_the_scope_of_one_page_includes_its_frames(serve):
    site = serve({"/": links("a", text="Wanted") + '<iframe src="b"></iframe>', "/a": "a", "/b": links("a")})
    crawl(site.url(), name="page")
    assert site.paths == ["/", "/b"]


@pytest.mark.parametrize("by_refresh", [False, True])
def test_an_entry_page_that_has_moved_to_another_host_is_crawled_there(serve, by_refresh):
    new = serve({"/li/": links("cv", "/"), "/li/cv": "cv", "/": "home"})
    old = serve({"/": refresh(new.url("/li/")) if by_refresh else new.redirect(new.url("/li/"))})
    crawl(old.url(), external=False)
    assert new.paths == ["/li/", "/li/cv"]


@pytest.mark.parametrize(("external", "paths"), [(True, ["/list"]), (False, [])])
def test_a_sought_link_is_followed_one_hop_to_another_host(serve, external, paths):
    other = serve({"/list": links("next", text="Wanted"), "/next": "next", "/friend": "friend", "/map": "map"})
    home = links(other.url("/list"), text="Wanted") + links(other.url("/friend"))
    crawl(serve({"/": f'{home}<iframe src="{other.url("/map")}"></iframe>'}).url(), external=external)
    assert other.paths == paths


def test_a_sought_page_is_followed_to_where_it_has_moved(serve):
    other = serve({"/list": "list"})
    site = serve({"/": links("papers", text="Wanted"), "/papers": refresh(other.url("/list"))})
    _, read = crawl(site.url())
    assert read[other.url("/list")].anchors == ("Wanted",)


def test_a_host_that_the_guard_will_not_look_up_is_never_asked(serve, monkeypatch):
    far = serve({"/": "far"})
    monkeypatch.setattr(Guard, "may_look_up", lambda guard, url: far.host not in url)
    site = serve({"/": refresh(far.url()) + links(far.url(), "away", text="Wanted"), "/away": far.redirect(far.url())})
    crawler, _ = crawl(site.url())
    assert crawler.misses == []
    with pytest.raises(FetchError, match="off this machine"):
        crawl(site.url("/away"))
    assert far.requests == []
