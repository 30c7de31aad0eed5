import pickle
import threading
from dataclasses import replace

import pytest

from pubwatch.scan import Site, reading, scan_sites
from pubwatch.scan.state import Extraction
from pubwatch.settings import Settings

SETTINGS = Settings(delay=0)


def scan(url, last=(), **options):
    [result] = scan_sites([(Site(url), last)], SETTINGS, **{"one_off": True} | options)
    return result


@pytest.fixture
def parsed(monkeypatch):
    """The URLs of the pages that are parsed."""
    urls, real = [], reading.read_page
    monkeypatch.setattr(reading, "read_page", lambda body, url, kind: urls.append(url) or real(body, url, kind))
    return urls


def test_the_list_is_found_first_and_content_is_kept_of_it_and_the_entry_page(lab, list_page, titles):
    result = scan(lab.url())
    assert [(page.url, page.verdict.index, bool(page.content)) for page in result.pages] == [
        (lab.url(), None, True),
        (lab.url("/papers.html"), "dedicated", True),
        (lab.url("/teaching.html"), None, False),
    ]
    assert [citation.title for citation in result.citations] == titles


def test_a_scan_can_be_sent_to_another_process(lab):
    del lab.pages["/teaching.html"]
    result = scan(lab.url())
    assert result.failures
    assert pickle.loads(pickle.dumps(result)) == result


def test_an_unchanged_site_is_neither_downloaded_nor_parsed(lab, parsed):
    first = scan(lab.url())
    lab.requests.clear()
    assert scan(lab.url(), first.pages) == replace(first, is_whole=False)
    assert [(request.path, request.status) for request in lab.requests[1:]] == [("/", 304), ("/papers.html", 304)]
    assert scan(lab.url(), first.pages, recrawl={first.site}) == first
    assert [request.status for request in lab.requests[-3:]] == [200, 200, 304]
    assert len(parsed) == 3


def test_the_same_bytes_are_not_parsed_again_when_the_server_has_no_validators(lab, parsed):
    lab.pages = {path: lab.reply(200, html) for path, html in lab.pages.items()}
    first = scan(lab.url())
    assert scan(lab.url(), first.pages).pages == first.pages
    assert len(parsed) == 3


def test_a_changed_page_is_read_behind_an_unchanged_one(lab, list_page, parsed):
    first = scan(lab.url())
    lab.pages["/papers.html"] = list_page.replace("sandbars", "dunes")
    second = scan(lab.url(), first.pages)
    assert parsed[3:] == [lab.url("/papers.html")]
    assert "dunes" in second.citations[-1].title


def test_pages_judged_by_other_models_are_judged_again(lab, parsed):
    first = scan(lab.url())
    upgraded = scan(lab.url(), [replace(page, extraction=Extraction("older")) for page in first.pages])
    assert replace(upgraded, upgraded=None) == first
    assert len(parsed) == 6


def test_a_known_list_that_stops_being_html_is_a_failure_and_is_not_gone(lab):
    first = scan(lab.url())
    lab.pages["/papers.html"] = lab.reply(200, "Database error", {"Content-Type": "text/plain"})
    [failure] = scan(lab.url(), first.pages).failures
    assert (failure.url, failure.gone) == (lab.url("/papers.html"), False)


def test_a_dead_site_does_not_stop_the_others(lab, dead_url):
    results = scan_sites([(Site(dead_url), ()), (Site(lab.url()), ())], SETTINGS, one_off=True)
    assert {result.site.url: (bool(result.error), len(result.pages)) for result in results} == {
        dead_url: (True, 0),
        lab.url(): (False, 3),
    }


def test_a_watched_site_must_be_public(lab):
    assert "private address" in scan(lab.url(), one_off=False).error


def test_the_sites_of_one_host_are_scanned_in_turn_and_share_its_robots_txt(serve):
    host = serve({"/~a/": '<a href="cv">a</a>', "/~a/cv": "a", "/~b/": '<a href="cv">b</a>', "/~b/cv": "b"})
    list(scan_sites([(Site(host.url(path)), ()) for path in ("/~a/", "/~b/")], SETTINGS, one_off=True))
    assert host.paths == ["/~a/", "/~a/cv", "/~b/", "/~b/cv"]
    assert [request.path for request in host.requests].count("/robots.txt") == 1


def test_different_hosts_are_scanned_side_by_side(serve):
    both_asked = threading.Barrier(2, timeout=20)

    def answer_together(handler):
        both_asked.wait()
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n<p>Hello")

    jobs = [(Site(serve({"/": answer_together}).url()), ()) for _ in range(2)]
    assert [result.error for result in scan_sites(jobs, SETTINGS, one_off=True)] == [None, None]


def test_the_caller_hears_of_each_page_in_its_own_thread(lab):
    heard = []
    result = scan(lab.url(), on_page=lambda site, page: heard.append((site, page, threading.current_thread())))
    assert heard == [(result.site, page, threading.current_thread()) for page in result.pages]
