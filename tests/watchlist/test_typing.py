"""Addresses and tags as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.errors import InputError
from pubwatch.watchlist.addresses import parse_address
from pubwatch.watchlist.labels import clean_tags, join_tags, split_tags

URL = "http://example.org/~berg/"


@pytest.mark.parametrize(
    "typed", [f"<{URL}>", f'"{URL}"', f"“{URL}”.", f"{URL},", f"({URL})", f"\u200b{URL} ", "http:/example.org/~berg/"]
)
def test_what_surrounds_an_address_is_dropped(typed):
    assert parse_address(typed) == (URL, "")


@pytest.mark.parametrize("typed", [f"{URL} Berg", f"{URL}, Berg", f"{URL},Berg", f"Berg <{URL}>", f"{URL} (Berg)"])
def test_words_beside_an_address_are_its_name(typed):
    assert parse_address(typed) == (URL, "Berg")


@pytest.mark.parametrize("typed", [f"{URL}my papers.html", f"{URL}?y=2020,2021", f"{URL}?to=http://example.net/"])
def test_an_address_keeps_what_is_part_of_it(typed):
    assert parse_address(typed) == (typed, "")


@pytest.mark.parametrize("typed", ["", "Nils Berg", f"{URL} http://example.net/", "file:///cv.pdf", "old.html"])
def test_what_is_not_one_address_is_refused(typed):
    with pytest.raises(InputError):
        parse_address(typed)


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        ("econ, Econ,, ice", ["econ", "ice"]),
        ("Oslo, Norway; ice", ["Oslo, Norway", "ice"]),
        ('"Earth, Ocean and Space", ice', ["Earth, Ocean and Space", "ice"]),
        ("氷河、海", ["氷河", "海"]),
    ],
)
def test_tags_are_split_as_meant(typed, tags):
    assert clean_tags(split_tags(typed)) == tags


@given(st.lists(st.text('ab ,;|"、')).map(clean_tags), st.sampled_from([", ", "; "]))
def test_joined_tags_are_split_back(tags, separator):
    assert split_tags(join_tags(tags, separator)) == tags
