from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.crawl.media import OTHER_FILE
from pubwatch.discovery.addresses import address_of
from pubwatch.discovery.links import Anchor, linked_pages, worded_links
from pubwatch.discovery.terms import steps_to
from pubwatch.page import Page

HERE = "https://www.lab.example/people/li/cv.html?lang=en"
STARTS = ["", "/", "../", "./", "?", "//lab.example/", "https://www.lab.example/", "http://LAB.example:80/"]
STEPS = ["a", "a/", "~li", "~li/", "index.html", "index.PHP", "b.htm", "c.pdf", "%7Eli/", "é", "?x=1", "#top", " "]


def id_of(url):
    return address_of(url).id


@given(st.sampled_from([*STARTS, "https://other.example/lab.example/"]), st.lists(st.sampled_from(STEPS), max_size=3))
def test_the_quick_reading_of_a_link_agrees_with_the_crawlers(start, steps):
    href = start + "".join(steps)
    page = Page(f'<a href="{escape(href)}">x</a>', HERE)
    urls = [link.url for link in page.links if "//other." not in link.url and not OTHER_FILE.search(link.url)]
    to_itself = id_of(HERE)
    assert linked_pages(page, "lab.example").removeprefix(to_itself) == b"".join(map(id_of, urls)).removeprefix(
        to_itself
    )


def test_frames_are_links_and_each_wording_of_a_link_is_kept():
    html = """<a href=/>Back home</a> <a href=/index.html>Mei Li</a> <a href=ja/>日本語</a> <iframe src=/menu.html>"""
    ids, anchors = worded_links(Page(html, "https://lab.example/li/"), "lab.example")
    assert ids == b"".join(id_of(f"https://lab.example/{path}") for path in ("", "li/ja/", "menu"))
    assert list(anchors) == [Anchor.HOME | Anchor.NAME, Anchor.LANGUAGE, Anchor.FRAME]


def test_a_page_that_only_refreshes_links_to_where_it_leads():
    page = Page("<meta http-equiv=Refresh content='0; url=new/'>", "https://lab.example/li/")
    assert linked_pages(page, "lab.example") == id_of("https://lab.example/li/new/")


@pytest.mark.parametrize(
    ("path", "steps"),
    [
        ("/", []),
        ("/ja/index-j.html", []),
        ("/en/cv/", ["cv"]),
        ("/cv.html", ["cv"]),
        ("/people/li/li.html", ["people", "li"]),
        ("/~li", ["~li"]),
        ("/index.php?id=7", ["index"]),
    ],
)
def test_the_way_to_a_page_leaves_out_languages_and_index_files(path, steps):
    assert steps_to(address_of(f"https://lab.example{path}")) == steps
