"""Location and Refresh headers, and the cookies that come with them."""

import asyncio

import pytest

from pubwatch.fetch.hosts import Hosts
from pubwatch.fetch.http import open_fetcher
from pubwatch.settings import EVERY_NETWORK, Settings
from tests.fetch.test_fetcher import fetch, fetch_all, raw
from tests.scan.test_sitemaps import scan


@pytest.mark.parametrize(
    ("location", "path"),
    [(b"/f\xf6rde", "/f%F6rde"), (b"/f\xc3\xb6rde", "/f%C3%B6rde"), (b"/a b?q=\x98\xf0", "/a%20b?q=%98%F0")],
)
def test_the_bytes_of_a_location_are_escaped_as_they_are(serve, location, path):
    site = serve({"/": raw(b"HTTP/1.1 301 Moved\r\nLocation: %s\r\n\r\n" % location), path: "<p>Hello"})
    assert fetch(site.url()).url == site.url(path)


@pytest.mark.parametrize("header", ["0; url=/neu%F6/", "5,URL='/neu\xf6/'", "0 /neu%F6/"])
@pytest.mark.parametrize("body", [b"", b"<p>Moved.", "<p>Moved.".encode("utf-16")])
def test_a_refresh_header_is_followed_like_a_meta_refresh(serve, list_page, titles, header, body):
    site = serve({"/neu%F6/": list_page})
    site.pages["/"] = site.reply(200, body, {"Refresh": header})
    assert [paper.title for paper in scan(site.url())[0].citations] == titles


@pytest.mark.parametrize(("body", "header"), [(b"<p>Hello", "300"), (b'{"a": 1}', "0; url=/new")])
def test_a_reload_or_a_data_file_is_left_as_it_is(serve, body, header):
    site = serve()
    site.pages["/"] = site.reply(200, body, {"Refresh": header})
    assert fetch(site.url()).body == body


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize("value", ["plain", "dGlkZQ==", "a/b", '"quoted"', '"a b"', '{"a":1,"b":2}', ""])
def test_a_cookie_comes_back_as_it_was_set_and_only_in_the_same_scan(serve, host, value):
    site, hosts = serve({"/in": "<p>Hello"}), Hosts(0)
    site.pages["/"] = site.reply(302, headers={"Location": "/in", "Set-Cookie": f"visit={value}; Path=/; HttpOnly"})
    url = site.url().replace("127.0.0.1", host)
    fetch(url, hosts=hosts)
    assert site.requests[-1].headers["Cookie"] == f"visit={value}"
    fetch(url + "in", hosts=hosts)
    assert "Cookie" not in site.requests[-1].headers


def test_a_cookie_stays_with_its_host(serve):
    site = serve({"/in": "<p>Hello"})
    site.pages["/"] = site.reply(200, "<p>Hello", {"Set-Cookie": "visit=1"})
    fetch_all(site.url(), site.url("/in").replace("127.0.0.1", "localhost"))
    assert site.paths == ["/", "/in"]
    assert "Cookie" not in site.requests[-1].headers


def test_a_scripts_login_does_not_follow_a_redirect_to_another_origin(serve):
    other = serve({"/data": "[]"})
    site = serve({"/data": other.redirect(other.url("/data"))})

    async def run():
        async with open_fetcher(site.url(), Settings(allow_private=EVERY_NETWORK), Hosts(0), one_off=True) as fetcher:
            await fetcher.fetch_subresource(site.url("/data"), {"authorization": "Bearer a"}, lambda size: None)

    asyncio.run(run())
    assert ["authorization" in each.requests[-1].headers for each in (site, other)] == [True, False]
