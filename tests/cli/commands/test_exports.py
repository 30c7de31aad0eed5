"""`--format`, the confidence options and `--explain`, as a user runs them."""

import json
from pathlib import Path

import pytest

REFERENCE = "M. Li and A. Sousa. Tides in narrow estuaries. Journal of Coastal Research, 12(3):45-67, 2021."


@pytest.mark.parametrize(("format", "mark"), [("bibtex", "@article{"), ("ris", "TY  - JOUR"), ("csv", ",article,")])
def test_every_reading_command_exports(run, lab, list_file, format, mark):
    assert run("extract", list_file, "--format", format).out.count(mark) == 5
    assert run("scan", lab.url(), "--format", format).out.count(mark) == 5
    assert run("parse", REFERENCE, "--format", format).out.count(mark) == 1


def test_several_sources_make_one_document_even_if_one_fails(run, list_file):
    done = run("extract", list_file, "missing.html", list_file, "--format", "csl-json")
    assert (done.code, len({item["id"] for item in json.loads(done.out)})) == (1, 10)


def test_finding_nothing_still_makes_a_document(run):
    assert json.loads(run("extract", "-", "--format", "csl-json").out) == []


def test_pages_are_not_exported_as_papers(run, lab):
    done = run("scan", lab.url(), "--pages", "--format", "ris")
    assert (done.code, lab.requests) == (1, [])
    assert "table or jsonl" in done.err


@pytest.mark.parametrize("command", ["extract", "scan"])
def test_one_confidence_divides_the_papers_in_two(run, lab, command):
    words = (command, lab.url("/papers.html"), "--format", "jsonl")
    everything = run(*words).records
    best = max(record["confidence"] for record in everything)
    sure, doubtful = (run(*words, option, str(best)).records for option in ("--min-confidence", "--max-confidence"))
    assert sure == [record for record in everything if record["confidence"] == best]
    assert doubtful == [record for record in everything if record not in sure]


@pytest.mark.parametrize("options", ["--min-confidence 80", "--max-confidence nan", "--max-confidence 0"])
def test_an_impossible_confidence_is_one_line(run, list_file, options):
    done = run("extract", list_file, *options.split())
    assert (bool(done.code), done.out, len(done.err.splitlines())) == (True, "", 1)


def test_explain_writes_a_report_beside_the_results_and_may_write_it_again(run, list_file, titles):
    for _ in range(2):
        assert len(run("extract", list_file, "--explain", "report.html", "--format", "jsonl").records) == 5
    assert f'class="title">{titles[0]}</mark>' in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("target", ["list.html", ".", "missing/report.html"])
def test_explain_replaces_no_page_and_refuses_before_it_reads(run, list_file, list_page, target):
    done = run("extract", list_file, "--explain", target)
    assert (done.code, done.out, len(done.err.splitlines())) == (1, "", 1)
    assert Path(list_file).read_text() == list_page
