import json
from dataclasses import dataclass

from hypothesis import given
from hypothesis import strategies as st

from pubwatch.citations import Citation
from pubwatch.codec import from_json, to_json
from pubwatch.scan import PageState

st.register_type_strategy(float, st.floats(0, 1))  # a confidence; NaN would equal nothing


@dataclass(frozen=True)
class Name:
    family: str


@dataclass(frozen=True)
class Record:
    names: tuple[Name, ...] = ()
    owner: Name | None = None


def stored(record):
    return from_json(type(record), json.loads(json.dumps(to_json(record))))


@given(st.builds(Citation, title=st.text(), authors=st.tuples(st.text()), year=st.integers()))
def test_a_citation_comes_back_as_it_went_in(citation):
    assert stored(citation) == citation


@given(st.builds(PageState, content=st.none()))
def test_the_state_of_a_page_comes_back_as_it_went_in(state):
    assert stored(state) == state


def test_records_may_hold_records():
    record = Record((Name("Berg"), Name("Moss")), Name("Berg"))
    assert stored(record) == record


def test_fields_may_have_come_and_gone_since_a_record_was_stored():
    assert from_json(Record, {"dropped": 1}) == Record()


def test_lone_surrogates_and_null_characters_survive():
    text = "half \ud83d of a pair, and \0"
    citation = Citation(title=text, authors=(text,))
    assert stored(citation) == citation
    assert to_json(text) == text
    assert to_json((text,)) == [text]


def test_a_record_is_stored_as_dicts_and_lists():
    assert to_json(Record((Name("Berg"),))) == {"names": [{"family": "Berg"}], "owner": None}
