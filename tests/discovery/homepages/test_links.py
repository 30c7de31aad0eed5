from html import escape

import pytest
from ada_url import normalize_url
from hypothesis import example, given
from hypothesis import strategies as st

from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.discovery.homepages.links import Anchor, linked_pages, linked_pages_with_anchors
from pubwatch.discovery.homepages.paths import path_segments
from pubwatch.fetch.media import OTHER_FILE
from pubwatch.page import read_page
from pubwatch.page.html.skim import skim
from pubwatch.warc.pages import normalise_archived_url

HERE = "https://www.lab.example/people/li/cv.html?lang=en"
STARTS = ["", "/", "../", "./", "?", "//lab.example/", "https://www.lab.example/", "http://LAB.example:80/"]
STEPS = [
    "a",
    "a/",
    "~li",
    "~li/",
    "index.html",
    "index.PHP",
    "b.htm",
    "c.pdf",
    "%7Eli/",
    "é",
    "?x=1",
    "#top",
    " ",
    "v1.2/",
]


def id_of(url):
    return parse_address(url).id


@given(st.sampled_from([*STARTS, "https://other.example/lab.example/"]), st.lists(st.sampled_from(STEPS), max_size=3))
@example("", [" "])
@example("", [" ", "?x=1"])
def test_the_quick_reading_of_a_link_agrees_with_the_crawlers(start, steps):
    href = start + "".join(steps)
    page = read_page(f'<a href="{escape(href)}">x</a>', HERE)
    urls = [link.url for link in page.links if "//other." not in link.url and not OTHER_FILE.search(link.url)]
    to_itself = id_of(HERE)
    ids = linked_pages(skim(page.html).links, HERE, "lab.example")
    assert ids.removeprefix(to_itself) == b"".join(map(id_of, urls)).removeprefix(to_itself)


@given(
    st.sampled_from(["http://a.example", "https://www.a.example", "http://A.example:80", "http://0x7f.1"]),
    st.lists(st.sampled_from([*STEPS, "/", "./", "../", ".x"]), max_size=4),
)
def test_the_quick_reading_of_an_address_agrees_with_the_parsers(host, steps):
    url = f"{host}/{''.join(steps)}"
    assert normalise_archived_url(url) == normalize_url(url).partition("#")[0]
    if "?" not in url:  # an empty query means nothing, but is never read the quick way
        assert parse_address(normalise_archived_url(url)) == parse_address(normalise_archived_url(url) + "?")


@pytest.mark.parametrize(
    ("base", "targets"), [("/new/", ["new/cv"]), ("//other.example/", []), ("http://[", ["li/cv"])]
)
def test_links_are_relative_to_the_base(base, targets):
    links = skim(f"<BASE href='{base}'><a href=cv.html>CV</a>").links
    ids = linked_pages(links, "https://lab.example/li/", "lab.example")
    assert ids == b"".join(id_of(f"https://lab.example/{path}") for path in targets)


def test_frames_are_links_and_each_wording_of_a_link_is_kept():
    html = """<a href=/>Back home</a> <a href=/index.html>Mei Li</a> <a href=ja/>日本語</a> <iframe src=/menu.html>"""
    ids, anchors = linked_pages_with_anchors(skim(html).links, "https://lab.example/li/", "lab.example")
    assert ids == b"".join(id_of(f"https://lab.example/{path}") for path in ("", "li/ja/", "menu"))
    assert list(anchors) == [Anchor.HOME | Anchor.NAME, Anchor.LANGUAGE, Anchor.FRAME]


def test_a_page_that_only_refreshes_links_to_where_it_leads():
    links = skim("<meta http-equiv=Refresh content='0; url=new/'>").links
    assert linked_pages(links, "https://lab.example/li/", "lab.example") == id_of("https://lab.example/li/new/")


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
    assert list(path_segments(parse_address(f"https://lab.example{path}"))) == steps
