import json
from dataclasses import fields

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pubwatch import InputError, Resource, export, load
from pubwatch.citations import Citation
from pubwatch.formats import as_record, json_line


def test_a_record_has_every_field_with_null_for_the_unknown():
    record = json.loads(json_line(as_record(Citation())))
    assert list(record) == [field.name for field in fields(Citation)]
    assert (record["title"], record["year"], record["authors"]) == (None, None, [])


def test_letters_of_other_scripts_stay_readable():
    assert json_line({"title": "潮汐 à Brest"}) == '{"title": "潮汐 à Brest"}'


@given(st.text())
@example("a\u2028b\x85c\x9bd\udcff")
def test_any_text_survives_on_one_line_of_utf8(text):
    [line] = json_line({"title": text}).encode().decode().splitlines()
    assert json.loads(line) == {"title": text}


PAPER = Citation(
    title="潮汐\u2028\udcff", authors=("M. Li",), year=2021, links=(Resource("code", "http://a.example/"),)
)


def test_what_was_written_is_loaded(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(export([PAPER, Citation()], "jsonl"), "utf-8-sig")
    with path.open(encoding="utf-8") as file:
        assert load(path) == load(str(path)) == load(file) == [PAPER, Citation()]


def test_other_fields_and_events_without_a_paper_are_skipped():
    event = {"event": "new", "site": "http://a.example/", "detail": None}
    assert load([json_line(event), "\n", json_line(event | as_record(PAPER))]) == [PAPER]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("@article{a,", "is not JSON"),
        (b"\xff{", "is not JSON"),
        pytest.param("[" * 100_000, "is not JSON", id="nested"),
        ('{"url": "http://a.example/"}', "is not a publication"),
        ("[]", "is not a publication"),
        ('{"title": "A", "year": "soon"}', "has an invalid 'year'"),
        ('{"title": "A", "authors": "M. Li"}', "has an invalid 'authors'"),
    ],
)
def test_a_bad_line_is_named(line, words):
    with pytest.raises(InputError, match=f"Line 2 of the input {words}"):
        load(['{"title": "A"}', line])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"a\.jsonl cannot be read: No such file"):
        load(tmp_path / "a.jsonl")
