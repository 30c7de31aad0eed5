from pathlib import Path

import pytest

from tests.lab import NEW, OLD, lab
from tests.sheets import parse_rows, save_rows


@pytest.fixture
def rows(run, serve, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "127.0.0.1")
    run("add", serve(lab()).url(), "--name", "Nils Berg")
    run("check")
    return parse_rows(run("papers", "--format", "csv").out)


def years(run):
    return sorted(record["year"] for record in run("papers", "--format", "jsonl").records)


def test_a_file_is_previewed_applied_and_undone(run, rows):
    rows[0]["year"], rows[1]["hide"] = "2025", "yes"
    Path("a.csv").write_bytes(save_rows(rows))
    preview = run("correct", "a.csv", "--preview")
    assert "2025" in preview.out
    assert "would change 2 papers" in preview.err
    assert years(run) == [2024] * 5
    assert run("correct", "a.csv").out == preview.out
    assert years(run) == [2024, 2024, 2024, 2025]
    assert "changes nothing" in run("correct", "-", stdin=save_rows(rows)).err
    assert "a.csv to 2 papers" in run("correct", "--undo").err
    assert years(run) == [2024] * 5
    assert "no file to undo" in run("correct", "--undo").err


def test_each_bad_row_is_named(run, rows):
    rows[0]["year"], rows[1]["year"], rows[3]["status"] = "2025", "soon", "lost"
    outcome = run("correct", "-", stdin=save_rows(rows))
    assert [line.split(":")[0] for line in outcome.err.splitlines()] == ["Line 3", "Line 5", "error"]
    assert outcome.code == 1
    assert years(run) == [2024] * 5


def test_a_paper_is_added_credited_and_removed(run, rows):
    outcome = run("correct", "--add", f"Moss, K. (2019). {NEW}. Ice Letters, 3, 1-9.", "--researcher", "Nils Berg")
    assert outcome.err == "Added. It is credited to Nils Berg.\n"
    assert years(run)[0] == 2019
    assert "already" in run("correct", "--add", f"N. Berg and K. Moss (2024). {OLD[0]}. Journal of Alpine Ice.").err
    assert run("correct", "--remove", outcome.out.split()[0]).code == 0
    assert years(run) == [2024] * 5


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        ((), "Give one of"),
        (("a.csv", "--undo"), "Give one of"),
        (("--undo", "--preview"), "go with a file"),
        (("--undo", "--researcher", "Nils Berg"), "goes with --add"),
        (("--remove", "nothing"), "has no paper"),
        (("missing.csv",), "missing.csv"),
    ],
)
def test_a_wrong_command_says_why(run, words, sentence):
    outcome = run("correct", *words)
    assert outcome.code == 1
    assert sentence in outcome.err
