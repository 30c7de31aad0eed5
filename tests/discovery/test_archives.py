from pathlib import Path

import pytest

from pubwatch.discovery.archives import discover_in
from pubwatch.discovery.groups import group_model
from pubwatch.discovery.keywords.matching import KeywordList, Keywords
from pubwatch.discovery.method import Method

KEYWORDS = Keywords(KeywordList(word, False, (word,)) for word in ("tides", "reefs", "kelp"))
#: Only a page that takes on the words of both its subpages passes.
METHOD = Method(KEYWORDS, group_model("od(0,2)"), threshold=3, rough=True)
HOMES = ["http://a.example/~li/", "http://b.example/~li/"]
PARTS = {"": "tides <a href=x.html>x</a> <a href=y.html>y</a>", "x.html": "reefs", "y.html": "kelp"}
PAGES = {home + file: html for home in HOMES for file, html in PARTS.items()}


def test_a_site_scattered_over_files_gives_the_same_as_in_one(write_warc):
    pages, counts = list(PAGES.items()), []
    files = [write_warc(dict(pages[n::3]), f"{n}.warc.gz") for n in (2, 0, 1)]
    scattered = list(discover_in(files, METHOD, pytest.fail, counts.append))
    assert scattered == list(discover_in([write_warc(PAGES)], METHOD, pytest.fail))
    assert [(found.url, found.score) for found in scattered] == [(home, 3) for home in HOMES]
    assert sorted(set(counts)) == [0, 2, 4, 6]


def test_a_later_file_replaces_an_earlier_capture(write_warc):
    files = [write_warc(PAGES), write_warc({HOMES[0]: "Moved."}, "later.warc.gz")]
    assert [found.url for found in discover_in(files, METHOD, pytest.fail)] == HOMES[1:]


def test_bad_files_are_told_apart_from_skipped_pages_and_the_rest_is_used(write_warc, tmp_path):
    cut = Path(write_warc(PAGES | {"http://a.example/" + "long" * 1500: "x", "http://a.example/last": "x"}))
    cut.write_bytes(cut.read_bytes()[:-60])
    troubles, skips = [], []
    found = discover_in([str(tmp_path / "gone.warc"), str(cut)], METHOD, troubles.append, on_skip=skips.append)
    assert [each.url for each in found] == HOMES
    assert troubles == [
        f"{tmp_path / 'gone.warc'} cannot be read: No such file or directory.",
        f"{cut} is truncated or corrupt; the 7 records that could be read are used.",
    ]
    assert [skip.partition("long")[0] for skip in skips] == [f"A page of {cut} is skipped: http://a.example/"]


def test_a_page_too_deep_to_parse_is_skipped_only_where_the_second_stage_needs_it(write_warc):
    home = "<title>Mei Li's Home Page</title><h1>Mei Li</h1>Professor. My research interests. Publications"
    path = write_warc({HOMES[0]: home + "<div>" * 20_000, HOMES[1]: home})
    assert [each.url for each in discover_in([path], Method(rough=True), pytest.fail)] == HOMES
    skips = []
    assert [each.url for each in discover_in([path], Method(), pytest.fail, on_skip=skips.append)] == HOMES[1:]
    assert [skip.partition(" nests")[0] for skip in skips] == [f"A page of {path} is skipped: {HOMES[0]}"]
