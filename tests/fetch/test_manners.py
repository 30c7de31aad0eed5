"""robots.txt, Retry-After and proxies, against real servers."""

import asyncio
import base64

import pytest

from pubwatch.fetch import guard, proxies
from pubwatch.fetch.hosts import Host, Hosts
from pubwatch.fetch.http import open_fetcher
from pubwatch.fetch.robots import MAX_ROBOTS_BYTES, Robots
from pubwatch.settings import EVERY_NETWORK, Settings
from tests.fetch.test_fetcher import fetch, fetch_all


def allows(rules, path="/papers"):
    return Robots.parse(rules.encode()).rules.can_fetch(f"http://lab.example{path}", "pubwatch")


@pytest.mark.parametrize(
    ("rules", "is_allowed"),
    [
        ("User-agent: *\nDisallow: /\n\nUser-agent: PubWatch/1.0\nAllow: /", True),
        ("User-agent: pub\nDisallow: /", True),
        ("User-agent: other\rUser-agent: pubwatch # us\rDisallow: /papers$", False),
        ("User-agent: pubwatch\nDisallow: /a\nUser-agent: b\nAllow: /\nUser-agent: pubwatch\nDisallow: /p", False),
        ("User-agent: *\nDisallow: /papers\nAllow: /papers", True),
        ("User-agent: *\nDisallow: /%70apers", False),
        ("<html>Not found</html>", True),
    ],
)
def test_groups_and_rules_are_matched_as_the_rfc_says(rules, is_allowed):
    assert allows(rules) == is_allowed


def test_500_kib_are_read_and_a_rule_that_the_limit_cuts_short_is_dropped():
    end = "\nUser-agent: *\nDisallow: /\nAllow: /"
    assert not allows("#" * (MAX_ROBOTS_BYTES - len(end)) + end + "open\n")


@pytest.mark.parametrize("status", [401, 403, 404, 429])
def test_a_robots_txt_that_is_refused_or_missing_allows_everything(serve, status):
    assert fetch(serve({"/robots.txt": status, "/": "<p>Hello"}).url()).body


def test_a_robots_txt_that_redirects_without_end_allows_everything(serve):
    site = serve({"/": "<p>Hello"})
    site.pages["/robots.txt"] = site.redirect("/robots.txt")
    assert fetch(site.url()).body


@pytest.mark.parametrize("answer", [500, lambda handler: handler.wfile.write(b"nonsense\r\n\r\n")])
def test_an_unreachable_robots_txt_closes_the_host_for_all_its_sites_at_one_request(serve, answer):
    site, hosts = serve({"/robots.txt": answer, "/~a/": "a", "/~b/": "b"}), Hosts(0)
    assert fetch(site.url("/~a/"), hosts=hosts) == fetch(site.url("/~b/"), hosts=hosts)
    assert [request.path for request in site.requests] == ["/robots.txt"]


@pytest.fixture
def waits(monkeypatch):
    """The seconds that each request was to wait after the host's last answer. None is waited for."""
    seconds, wait = [], Host.wait

    def note(host, now, fraction):
        seconds.append(round(wait(host, max(host.answered_at, 0), fraction)))
        return 0

    monkeypatch.setattr(Host, "wait", note)
    return seconds


@pytest.mark.parametrize(("robots", "seconds"), [("", 2), ("User-agent: *\nCrawl-delay: 25", 25)])
def test_what_a_script_asks_for_waits_a_tenth_of_the_delay_or_a_whole_crawl_delay(serve, waits, robots, seconds):
    site = serve({"/robots.txt": robots, "/papers.json": "[]"})

    async def run():
        async with open_fetcher(site.url(), Settings(), Hosts(20), one_off=True) as fetcher:
            return await fetcher.fetch_subresource(site.url("/papers.json"), {}, lambda size: None)

    assert asyncio.run(run()).body == b"[]"
    assert waits == [0, seconds]


def test_crawl_delay_holds_for_a_site_that_redirects_to_the_host(serve, waits):
    slow, hosts = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 7", "/a": "a", "/b": "b"}), Hosts(0)
    moved = serve({"/": slow.redirect(slow.url("/b"))})
    for url in (slow.url("/a"), moved.url()):
        assert fetch(url, hosts=hosts, allow=EVERY_NETWORK).body
    assert waits == [0, 7, 0, 0, 7]


@pytest.mark.parametrize("status", [429, 503])
def test_a_short_retry_after_is_waited_for_and_the_page_asked_again(serve, waits, status):
    def busy_once(handler):
        site.pages["/"] = "<p>Hello"
        handler.wfile.write(b"HTTP/1.1 %d Busy\r\nRetry-After: 50\r\nConnection: close\r\n\r\n" % status)

    site = serve({"/": busy_once})
    assert fetch(site.url()).body == b"<p>Hello"
    assert waits[-1] > 0


@pytest.mark.parametrize("until", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_after_a_long_retry_after_the_host_is_left_alone(serve, until):
    site = serve({"/b": "b"})
    site.pages["/a"] = site.reply(429, "", {"Retry-After": until})
    assert all("asked to be left alone" in sentence for sentence in fetch_all(site.url("/a"), site.url("/b")))
    assert site.paths == ["/a"]


def test_a_server_that_is_always_busy_is_given_up(serve):
    site = serve()
    site.pages["/"] = site.reply(503, "", {"Retry-After": "0"})
    assert "keeps saying that it is busy" in fetch_all(*[site.url()] * 9)[-1]
    assert len(site.paths) == 5


@pytest.fixture
def proxy(serve, monkeypatch):
    """A proxy that answers by itself, for names that are looked up in a table rather than in the DNS."""
    table = {
        "lab.example": ["93.184.215.14"],
        "inner.example": ["93.184.215.14", "10.0.0.5"],
        "127.0.0.1": ["127.0.0.1"],
    }

    async def resolve_host(url):
        return table.get(url.split("/")[2].partition(":")[0], [])

    monkeypatch.setattr(guard, "resolve_host", resolve_host)
    monkeypatch.setattr(proxies, "resolve_host", resolve_host)
    monkeypatch.setattr(guard.Guard, "open_socket", only_loopback(guard.Guard.open_socket))
    server = serve({"http://lab.example/": "<p>Hello", "http://unknown.example/": "<p>Hello"})
    monkeypatch.setenv("http_proxy", f"http://me:secret@{server.host}")
    return server


def only_loopback(open_socket):
    def checked(self, info):
        assert guard.is_loopback(info[4][0])
        return open_socket(self, info)

    return checked


def test_the_proxy_is_used_with_its_login_although_it_is_private(proxy):
    assert fetch("http://lab.example/", one_off=False).body == b"<p>Hello"
    assert proxy.requests[-1].headers["Proxy-Authorization"] == f"Basic {base64.b64encode(b'me:secret').decode()}"


def test_the_proxy_is_not_sent_to_a_private_address_even_by_a_redirect(proxy):
    proxy.pages["http://lab.example/"] = proxy.redirect("http://inner.example/")
    assert "inner.example is a private address" in fetch("http://lab.example/")
    assert not any("inner" in request.path for request in proxy.requests)


def test_a_name_that_only_the_proxy_knows_needs_leave(proxy):
    assert "if only your proxy can look it up" in fetch("http://unknown.example/", one_off=False)
    assert proxy.requests == []
    assert fetch("http://unknown.example/", one_off=False, allow=EVERY_NETWORK).body
    assert fetch("http://unknown.example/", one_off=True).body


def test_a_site_on_loopback_is_never_proxied(proxy, serve):
    assert fetch(serve({"/": "<p>Local"}).url()).body == b"<p>Local"
    assert proxy.requests == []


def test_a_redirect_to_loopback_meets_the_guard_and_not_the_proxy(proxy, serve):
    local = serve({"/": "<p>Local"})
    proxy.pages["http://lab.example/"] = proxy.redirect(local.url())
    assert "is a private address" in fetch("http://lab.example/")
    assert (local.requests, proxy.paths) == ([], ["http://lab.example/"])


def test_no_proxy_is_obeyed(proxy, monkeypatch):
    monkeypatch.setenv("no_proxy", "other.example,.lab.example")
    assert asyncio.run(proxies.Proxies(guard.Guard()).for_url("http://www.lab.example/")) is None


def test_a_dead_proxy_is_named_as_the_cause(proxy, dead_url, monkeypatch):
    monkeypatch.setenv("http_proxy", dead_url)
    assert fetch("http://lab.example/").startswith("The proxy for lab.example could not be reached")


@pytest.mark.parametrize(
    ("rules", "path", "is_allowed"),
    [
        ("Disallow: /*?\nAllow: /pub", "/pub?page=2", True),
        ("Disallow: /*?\nAllow: /pub", "/talks?page=2", False),
        ("Allow: /*?\nDisallow: /pub", "/pub?page=2", False),
        ("Disallow: /*&*:\nAllow: /papers", "/papers?a&b:c", True),
        ("Disallow: /*;\nAllow: /pa", "/papers;a", True),
        ("Disallow: /papers?\nAllow: /papers", "/papers?a", False),
    ],
)
def test_the_longest_rule_wins_whatever_its_punctuation(rules, path, is_allowed):
    assert allows(f"User-agent: *\n{rules}", path) == is_allowed
