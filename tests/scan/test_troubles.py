"""A bad page is refused alone, and a site without a readable list says why."""

import gzip
import time

import pytest

from pubwatch.errors import ModelError
from pubwatch.fetch import connection
from pubwatch.scan import Site, reading, scan_sites
from pubwatch.settings import Settings

OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def scan(url, **options):
    [result] = scan_sites([(Site(url, **options), ())], Settings(delay=0), one_off=True)
    return result


def bomb(handler):
    handler.wfile.write(OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b" " * 1_000_000) * 5000)


def endless(handler):
    handler.wfile.write(OK + b"\r\n")
    while True:
        handler.wfile.write(b"<p>More" * 10_000)


def trickling(handler):
    handler.wfile.write(OK + b"\r\n")
    while True:
        handler.wfile.write(b"x")
        time.sleep(0.05)


def looping(handler):
    handler.wfile.write(b"HTTP/1.1 302 Found\r\nLocation: /teaching.html\r\nConnection: close\r\n\r\n")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (bomb, "larger than 20 MB"),
        (endless, "larger than 20 MB"),
        (trickling, "did not answer in time"),
        (looping, "redirects without end"),
        ("<div>" * 100_000, "nests its tags"),
        ("<h1>Publications</h1>" + "word " * 400_000, "350,000 words"),
    ],
    ids=lambda value: getattr(value, "__name__", str(value)[:20]),
)
def test_a_page_past_a_limit_is_refused_alone(lab, monkeypatch, answer, words):
    if answer is trickling:
        monkeypatch.setattr(connection, "PAGE_SECONDS", 1)
    lab.pages["/teaching.html"] = answer
    result = scan(lab.url())
    [failure] = result.failures
    assert words in failure.sentence
    assert result.lists


def test_a_bib_file_past_the_limit_is_refused_and_its_list_is_kept(lab):
    lab.pages["/papers.html"] += '<p><a href="all.bib">BibTeX of all publications</a>'
    lab.pages["/all.bib"] = "@article{a, title={Tides}}\n" * 20_001
    result = scan(lab.url())
    assert "20,000 BibTeX entries" in result.failures[0].sentence
    assert result.citations


def test_a_calendar_without_end_spends_the_budget_but_hides_no_list(lab):
    lab.pages |= {f"/day/{day}": f'<a href="{day + 1}">Next</a>' for day in range(99)}
    lab.pages["/"] = '<a href="day/0">Calendar</a>' + lab.pages["/"]
    result = scan(lab.url(), max_pages=10)
    assert (len(result.pages), len(result.lists), result.budget_spent) == (10, 1, True)


def test_a_bug_in_reading_one_page_is_told_and_ends_nothing(lab, monkeypatch, caplog):
    classify = reading.classify_with_items
    monkeypatch.setattr(
        reading,
        "classify_with_items",
        lambda page, *a, **k: 1 / 0 if "teaching" in page.url else classify(page, *a, **k),
    )
    result = scan(lab.url())
    assert result.lists
    assert "a bug in pubwatch (ZeroDivisionError)" in result.failures[0].sentence
    assert "Traceback" in caplog.text


def test_damaged_models_are_not_blamed_on_a_site(lab, monkeypatch):
    def damaged(*args, **options):
        raise ModelError("The models are damaged.")

    monkeypatch.setattr(reading, "classify_with_items", damaged)
    with pytest.raises(ModelError):
        scan(lab.url())


SCRIPT = '<script src="app.js"></script>'
PROFILES = '<a href="https://scholar.google.de/citations?user=x">Scholar</a><a href="https://orcid.org/0000-1">iD</a>'


@pytest.mark.parametrize(
    ("pages", "words"),
    [
        ({"/": f'<div id="root"></div>{SCRIPT}'}, "/ seems to be filled in by JavaScript"),
        ({"/papers.html": f'<h1>Publications</h1><div id="list">Loading…</div>{SCRIPT}'}, "papers.html seems"),
        ({"/papers.html": f'{PROFILES}<ul class="pub-list"></ul>{SCRIPT}'}, "JavaScript"),
        ({"/papers.html": f"<h1>Publications</h1>{PROFILES}{SCRIPT}"}, "only links to Google Scholar and ORCID."),
        ({"/robots.txt": "User-agent: *\nDisallow: /papers"}, "forbids pubwatch to read"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "forbids pubwatch to read"),
    ],
)
def test_a_site_without_a_readable_list_says_why_at_every_check(lab, pages, words):
    lab.pages |= pages
    first = scan(lab.url())
    [second] = scan_sites([(first.site, first.pages)], Settings(delay=0), one_off=True)
    assert words in first.notice
    assert second.notice == first.notice


def test_a_site_with_a_list_or_with_no_sign_of_one_has_no_notice(lab, serve):
    lab.pages["/"] += PROFILES + SCRIPT
    assert scan(lab.url()).notice is None
    assert scan(serve({"/": f"<h1>Mei Li</h1><p>I study tides and teach on Mondays.{SCRIPT}"}).url()).notice is None
