import json
from dataclasses import fields

from hypothesis import example, given
from hypothesis import strategies as st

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
