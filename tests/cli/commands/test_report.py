import csv
import io
from datetime import date

import pytest

from tests import lab


@pytest.fixture
def watched(run, serve, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "127.0.0.1")
    assert run("add", serve(lab.lab()).url(), "--tag", "ice").code == 0


def test_a_checked_site_is_reported_in_both_formats(run, watched):
    assert "not checked yet" in run("report", "--tag", "ice").out
    run("check")
    page = run("report", "--year", "2024", "--tag", "ice")
    assert (page.code, page.err) == (0, "")
    assert page.out.count("<li><b>Berg, N.</b>, &amp; Moss, K. (2024). ") == len(lab.OLD)
    assert "No gap is known." in page.out
    sheet = run("report", "--year", "2020-", "--format", "csv").out.removeprefix("\ufeff")
    assert {(row["counted"], row["researchers"], row["title"]) for row in csv.DictReader(io.StringIO(sheet))} == {
        ("yes", "Nils Berg", title) for title in lab.OLD
    }


def test_the_year_is_this_one_by_default(run):
    outcome = run("report")
    assert f"<h1>Research outputs {date.today().year}</h1>" in outcome.out
    assert "You watch no sites yet" in outcome.err


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [("--tag", "fire", "has the tag 'fire'"), ("--year", "last", "rising range"), ("--user", "nobody", "nobody")],
)
def test_a_bad_option_is_an_error_and_writes_nothing(run, option, value, message):
    outcome = run("report", option, value)
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err
