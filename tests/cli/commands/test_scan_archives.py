"""`scan` of WARC files: its formats and its errors."""

import csv
import io
import re

import pytest

from tests.crawl_pages import BERG, LI, TWO, papers, site


@pytest.mark.parametrize("format", ["table", "jsonl", "bibtex", "ris", "csl-json", "csv"])
def test_every_format_has_the_name_and_the_homepage(run, write_warc, format):
    pages = site("Mei Li", LI) | {f"{LI}papers.html": papers("M. Li")}
    out = run("scan", write_warc(pages), "--format", format).out
    assert "Mei Li" in out
    assert re.search(r"li/(?!papers)", out)


def test_a_paper_of_two_researchers_has_two_keys(run, write_warc):
    joint = papers("Mei Li, Nils Berg", "Jointport")
    path = write_warc(TWO | {f"{LI}papers.html": joint, f"{BERG}papers.html": joint})
    rows = list(csv.reader(io.StringIO(run("scan", path, "--format", "csv").out)))[1:]
    assert len({row[0] for row in rows}) == len(rows) == 8


def test_pages_are_shown(run, write_warc):
    records = run("scan", write_warc(site("Mei Li", LI)), "--pages", "--format", "jsonl").records
    assert [(each["url"], each["publications"], each["researcher"]) for each in records] == [
        (LI, 0, "Mei Li"),
        (f"{LI}papers.html", 4, "Mei Li"),
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.warc", "http://127.0.0.1/"], "separately"),
        (["a.warc", "--render"], "for live sites"),
        (["http://127.0.0.1/", "--work", "work"], "for WARC files"),
        (["a.warc"], "a.warc cannot be read"),
    ],
)
def test_what_cannot_be_done_is_an_error(run, words, message):
    done = run("scan", *words)
    assert done.code
    assert message in done.err
