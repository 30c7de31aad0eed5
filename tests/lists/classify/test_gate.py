import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pubwatch.lists import classify_page
from pubwatch.lists.classify.features import any_has_list_keyword, has_list_keyword
from pubwatch.lists.classify.gate import skip_reason
from pubwatch.page import read_page
from tests.lists.items.test_blocks import LAYOUTS, PAPERS, listed

DIARY = "".join(
    f"<h2>Open day</h2><p>12 May {year}</p><p>We welcomed new students to the campus, and showed them the garden.</p>"
    for year in range(2015, 2023)
)
URL = "https://lab.example/x.html"


def test_dated_prose_is_skipped_and_says_why():
    assert classify_page(read_page(DIARY, URL)).reasons == ("no keyword, and too little that looks like a citation",)
    assert classify_page(read_page("<p>Open day, 2020", URL)).reasons == ("no keyword and hardly a year",)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_list_that_nothing_names_passes(layout):
    assert skip_reason(read_page(listed(layout), URL)) is None


def test_a_first_paper_under_a_heading_passes_amid_prose():
    assert skip_reason(read_page(f"{DIARY}<b>Preprints</b>{listed(papers=PAPERS[:1])}", URL)) is None


def test_an_entry_a_page_of_research_and_one_linked_as_a_list_pass():
    assert skip_reason(read_page(DIARY, URL), is_entry=True) is None
    assert skip_reason(read_page(DIARY, URL), ["Publications"]) is None
    assert skip_reason(read_page(DIARY, "https://lab.example/research/")) is None


def test_a_marked_page_is_read_whatever_the_gate_says():
    assert classify_page(read_page(DIARY, URL), is_marked=True).reasons != classify_page(read_page(DIARY, URL)).reasons


PIECES = ["Journal", "articles", "PUBS", "my", "Gyoseki", "論文", "Публикации", "talks", " ", "-", "2", "x" * 120]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map("".join), max_size=3))
def test_searching_headings_together_finds_what_each_would_show(texts):
    assert any_has_list_keyword(texts) == any(map(has_list_keyword, texts))
