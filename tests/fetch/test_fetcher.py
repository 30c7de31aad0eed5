import asyncio
import gzip
import subprocess
import sys
import threading

import aiohttp
import pytest

from pubwatch.errors import FetchError
from pubwatch.fetch import connection
from pubwatch.fetch.hosts import Host, Hosts
from pubwatch.fetch.http import open_fetcher
from pubwatch.page.limits import MAX_PAGE_BYTES
from pubwatch.settings import EVERY_NETWORK, Settings


def fetch_all(*urls, known=None, allow=(), one_off=True, hosts=None):
    """The response to each URL, or the sentence that says why there is none."""

    async def run():
        results = []
        settings = Settings(allow_private=allow)
        async with open_fetcher(urls[0], settings, hosts or Hosts(0), one_off=one_off) as fetcher:
            for url in urls:
                try:
                    results.append(await fetcher.fetch(url, known or {}))
                except FetchError as problem:
                    results.append(str(problem))
        return results

    return asyncio.run(run())


def fetch(url, **options):
    return fetch_all(url, **options)[0]


def raw(data):
    return lambda handler: handler.wfile.write(data)


def test_a_page_is_fetched_under_an_honest_name(serve):
    site = serve({"/": "<p>Hello"})
    assert fetch(site.url()).body == b"<p>Hello"
    assert all(request.headers["User-Agent"].startswith("pubwatch/") for request in site.requests)


def test_a_known_page_is_asked_for_conditionally_even_behind_a_redirect(serve):
    site = serve({"/new": "<p>Hello"})
    site.pages["/old"] = site.redirect("new#top")
    first = fetch(site.url("/old"))
    again = fetch(site.url("/old"), known={first.url: first})
    assert (again.url, again.body, again.body_hash) == (site.url("/new"), b"", first.body_hash)
    assert site.requests[-1].status == 304


def test_the_date_of_the_last_version_is_sent_back(serve):
    site, date = serve(), "Mon, 03 Feb 2020 10:00:00 GMT"
    site.pages["/"] = site.reply(200, "<p>Hello", {"Last-Modified": date})
    fetch(site.url(), known={site.url(): fetch(site.url())})
    assert site.requests[-1].headers["If-Modified-Since"] == date


def test_every_request_waits_for_its_turn(serve, monkeypatch):
    turns = []
    monkeypatch.setattr(Host, "wait", lambda host, now, fraction: turns.append(host.name) or 0)
    site = serve({"/b": "<p>Hello"})
    site.pages["/a"] = site.redirect("/b")
    fetch(site.url("/a"))
    assert turns == [site.host] * len(site.requests) == [site.host] * 3


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (404, "was not found (HTTP 404)."),
        (401, "needs a login"),
        (500, "its server has an error (HTTP 500)."),
        (304, "was not served (HTTP 304)."),
        (302, "redirects to something that is not a web address."),
        (b"%PDF-1.7 served as HTML", "is a PDF, not a web page."),
        (b"\x89PNG\r\n\x1a\n\0\0", "is a binary file, not a web page."),
        (raw(b""), "closed the connection without an answer."),
        (raw(b"220 this is no web server\r\n\r\n"), "did not answer like a web server."),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n<p>Half"), "cut short or damaged."),
        (raw(b"HTTP/1.1 301 Moved\r\nConnection: close\r\nLocation: /\r\n\r\n"), "redirects without end."),
        (raw(b"HTTP/1.1 301 Moved\r\nLocation: mailto:li@lab.example\r\n\r\n"), "not a web address."),
    ],
)
def test_each_failure_is_one_sentence_that_names_the_place(serve, answer, words):
    site = serve({"/": answer})
    sentence = fetch(site.url())
    assert words in sentence
    assert site.host in sentence


def test_a_dead_host_is_one_sentence(dead_url):
    assert fetch(dead_url).endswith("refused the connection.")


def test_an_unknown_host_is_one_sentence():
    problem = aiohttp.ClientConnectorDNSError(None, OSError())
    assert connection.describe_error(problem, "lab.example").startswith("The host lab.example was not found")


def test_https_to_a_plain_server_suggests_http(serve):
    site = serve()
    site.server.finish_request = lambda client, _: (client.recv(4096), client.sendall(b"HTTP/1.1 400 Bad\r\n\r\n"))
    assert "try its address with http://" in fetch(f"https://{site.host}/")


def test_a_silent_server_is_given_up(serve, monkeypatch):
    monkeypatch.setattr(connection, "PAGE_SECONDS", 0.3)
    over = threading.Event()
    site = serve({"/": lambda handler: over.wait()})
    sentence = fetch(site.url())
    over.set()
    assert sentence == f"{site.host} did not answer in time."


def test_a_host_that_keeps_failing_is_left_alone(serve):
    site = serve({f"/{number}": raw(b"nonsense\r\n\r\n") for number in range(9)})
    sentences = fetch_all(*map(site.url, site.pages))
    assert len(set(sentences)) == 1
    assert len(set(site.paths)) == connection.MAX_CONSECUTIVE_FAILURES


def test_the_body_of_another_kind_of_file_is_not_waited_for(serve):
    def headers_only(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\nContent-Length: 99999\r\n\r\n")
        handler.rfile.read(1)

    site = serve({"/paper": headers_only})
    assert fetch(site.url("/paper")) == f"{site.url('/paper')} is a PDF, not a web page."


def test_the_size_cap_counts_decompressed_bytes(serve):
    site = serve()
    site.pages["/"] = site.reply(200, gzip.compress(b" " * (MAX_PAGE_BYTES + 1), 1), {"Content-Encoding": "gzip"})
    assert "is larger than 20 MB" in fetch(site.url())


def test_robots_txt_is_read_once_and_obeyed_after_redirects_too(serve):
    rules = "\ufeffUser-agent: pubwatch\nDisallow: /*/drafts\nAllow: /li/drafts/open\n"
    site = serve({"/robots.txt": rules, "/li/drafts/open": "<p>Open", "/li/drafts": "<p>Closed"})
    site.pages["/way"] = site.redirect("/li/drafts")
    allowed, forbidden, redirected = fetch_all(*map(site.url, ["/li/drafts/open", "/li/drafts", "/way"]))
    assert allowed.body == b"<p>Open"
    assert forbidden == redirected == f"{site.url('/li/drafts')} is closed to robots by its site's robots.txt."
    assert [request.path for request in site.requests] == ["/robots.txt", "/li/drafts/open", "/way"]


def test_a_robots_txt_that_has_moved_still_holds(serve):
    site = serve({"/rules.txt": "User-agent: *\nDisallow: /", "/": "<p>Hello"})
    site.pages["/robots.txt"] = site.redirect("/rules.txt")
    assert "closed to robots" in fetch(site.url())


def test_a_failing_robots_txt_allows_nothing(serve):
    site = serve({"/robots.txt": 503, "/": "<p>Hello"})
    assert all("robots.txt gave a server error" in sentence for sentence in fetch_all(site.url(), site.url()))
    assert len(site.requests) == 1


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_a_watched_site_on_a_private_address_is_not_contacted(serve, name):
    site = serve({"/": "<p>Hello"})
    url = site.url().replace("127.0.0.1", name)
    assert "is a private address; set PUBWATCH_ALLOW_PRIVATE" in fetch(url, one_off=False)
    assert site.requests == []
    assert fetch(url, one_off=False, allow=EVERY_NETWORK).body == b"<p>Hello"


def test_a_redirect_does_not_lead_to_another_private_host(serve):
    other = serve({"/": "<p>Private"})
    site = serve({"/": other.redirect(other.url())})
    assert f"{other.host} is a private address" in fetch(site.url())
    assert other.requests == []


def test_the_interface_and_the_crawler_do_not_load_the_http_client():
    program = "import sys, pubwatch.crawl.crawler, pubwatch.crawl.sitemaps; print('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"
