"""`check` and the digest mention all that a site has added, and nothing that it has not removed."""

from itertools import product

import pytest

from pubwatch.cli.commands.serve import _check_due_sites
from pubwatch.settings import EVERY_NETWORK, Settings
from tests.lab import NEW, OLD, lab, list_page
from tests.service.delivery.test_once import ada

THINGS, EFFECTS = ("Logjams", "Culverts", "Weirs", "Peat pipes"), ("trap fine silt", "cool the pools", "starve deltas")
MANY = [f"{thing} {effect}" for thing, effect in product(THINGS, EFFECTS)]


def test_a_back_catalogue_is_counted_but_is_no_alert(smtp, watch, run):
    site, catalogue = watch(), list_page(MANY, year=2009).partition("</h1>")[2]
    site.pages["/papers.html"] = list_page(OLD, below=catalogue)
    said = run("check", "--all", "--format", "jsonl")
    assert ("added 12 older papers" in said.err, said.out, smtp.take()) == (True, "", [])
    site.pages["/papers.html"] = list_page([NEW, *OLD], below=catalogue)
    assert "older" not in run("check", "--all").err
    [mail] = smtp.take()
    assert all("added 12 older papers" in mail.get_body((kind,)).get_content() for kind in ("plain", "html"))


def test_check_prints_once_what_serve_found(watch, records, days_pass):
    watch().pages.update(lab([NEW, *OLD]))
    days_pass(2)
    with ada():
        _check_due_sites(Settings(home=Settings.from_environment().home, delay=0, allow_private=EVERY_NETWORK))
    assert ([each["title"] for each in records("check")], records("check")) == ([NEW], [])


@pytest.mark.parametrize(("second", "removed"), [([OLD[-1], *MANY[:4]], []), (MANY[:4], [OLD[-1]])])
def test_a_removal_waits_until_page_two_can_be_read(watch, records, second, removed):
    link = '<a rel="next" href="/papers-2.html">Next</a>'
    site = watch(pages=lab() | {"/papers.html": list_page(OLD, below=link), "/papers-2.html": list_page(MANY[:4])})
    site.pages["/papers.html"] = list_page([NEW, *OLD[:-1]], below=link)
    del site.pages["/papers-2.html"]
    assert [each["event"] for each in records("check", "--all")] == ["new"]
    site.pages["/papers-2.html"] = list_page(second)
    assert [(each["event"], each["title"]) for each in records("check", "--all")] == [("removed", t) for t in removed]


def test_a_clock_that_was_ahead_holds_up_no_check(smtp, watch, run, days_pass):
    site = watch()
    days_pass(365)
    run("check")
    days_pass(-365)
    site.pages.update(lab([NEW, *OLD]))
    run("check")
    assert smtp.subjects() == [f"New paper: {NEW}"]
