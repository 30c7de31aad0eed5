import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pubwatch.page import Link, read_page

URL = "https://lab.example/people/li.html"


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("<title>Приливы</title>".encode(), None),
        ("<title>Приливы</title>".encode("koi8-r"), "text/html; charset=koi8-r"),
        ('<meta charset="windows-1251"><title>Приливы</title>'.encode("cp1251"), "text/html"),
        ("<title>Приливы</title>".encode("utf-16"), None),
    ],
)
def test_the_encoding_comes_from_the_header_the_page_or_its_mark(body, content_type):
    assert read_page(body, URL, content_type).title == "Приливы"


def test_scripts_and_styles_are_not_text():
    assert read_page("<p>Tides<script>let a</script><style>p {}</style> rise").text.split() == ["Tides", "rise"]


def test_links_are_absolute_web_addresses_without_fragments():
    html = '<a href="../list#new">All\n papers</a><a href="mailto:li@lab.example">Mail</a><a href="http://[">Bad</a>'
    assert read_page(html, URL).links == (Link("https://lab.example/list", "All papers"),)


def test_a_base_element_moves_relative_links():
    assert read_page('<base href="/files/">', URL).resolve("a.pdf") == "https://lab.example/files/a.pdf"


def test_without_a_url_links_stay_as_written():
    assert read_page("").resolve(" ../a.pdf ") == "../a.pdf"


def test_a_picture_link_is_named_by_its_alt_text():
    assert read_page('<a href="list"><img src="b.gif" alt="Papers"></a>', URL).links[0].text == "Papers"


@pytest.mark.parametrize("content", ["0; url=new/", "5;URL='new/'", "0, new/"])
def test_a_refresh_is_a_link(content):
    [link] = read_page(f'<meta http-equiv="Refresh" content="{content}">', URL).links
    assert (link.url, link.kind) == ("https://lab.example/people/new/", "refresh")


def test_a_frameset_has_frames_and_no_text():
    page = read_page('<frameset><frame src="menu.html"><frame src="main.html"></frameset>', URL)
    assert [link.kind for link in page.links] == ["frame", "frame"]
    assert (page.text, page.lines) == ("", ())


@given(st.binary(max_size=200))
def test_any_bytes_are_a_page(body):
    page = read_page(b"<a href='" + body, URL)
    assert all(link.url.startswith("http") for link in page.links)
    assert all(line.text for line in page.lines)


@given(st.lists(st.sampled_from(["/", ".", "a", "?", "#", ":", "\\", " ", "http:", "https:", "é", "%2e"]), max_size=6))
@settings(max_examples=400)
def test_a_link_leads_where_its_own_page_resolves_it(parts):
    href = "".join(parts)
    for url in ("http://lab.example/a/b.html?c=/d", "http://lab.example/a/e.html", "https://lab.example"):
        page = read_page(f'<a href="{href}">Link</a>', url)
        target = (href and page.resolve(href)) or ""
        assert [link.url for link in page.links] == ([target.partition("#")[0]] if target.startswith("http") else [])
