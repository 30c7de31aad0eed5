from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.citations import Citation
from pubwatch.citations.citation import Resource
from pubwatch.identity import Features, Member, distinct, join_groups, merge

TITLE = "Winter water storage in crevasse fields"


def test_a_paper_on_two_pages_is_given_once_with_the_best_of_both():
    selected = Citation(title=TITLE.upper(), authors=("N. Berg",), venue="CRL", pdf_url="a.pdf", source="/")
    other = Citation(title="Debris cover on cirque glaciers", source="/")
    full = Citation(title=TITLE, authors=("N. Berg", "K. Moss"), venue="Cold Regions Letters", year=2025, source="/all")
    first, second = distinct([selected, other, full])
    assert (first.authors, first.year, first.pdf_url) == (("N. Berg", "K. Moss"), 2025, "a.pdf")
    assert second == other


def test_one_title_in_two_venues_or_years_on_one_page_stays_two():
    conference = Citation(title=TITLE, venue="Ice Workshop", year=2024)
    assert len(distinct([conference, Citation(title=TITLE, venue="Cold Regions Letters", year=2024)])) == 2
    assert len(distinct([conference, Citation(title=TITLE, venue="Ice Workshop", year=2025)])) == 2
    assert len(distinct([conference, conference])) == 1


def test_introductions_to_two_books_stay_two_even_across_pages():
    first = Citation(title="Introduction", venue="A Handbook of Snow", year=2020, source="/a")
    second = Citation(title="Introduction", venue="Rivers in History", year=2020, source="/b")
    assert distinct([first, second]) == [first, second]


def test_a_published_copy_takes_only_the_full_text_from_its_preprint():
    preprint = Citation(title=TITLE, venue="arXiv", year=2023, pages="1-40", pdf_url="a.pdf", status="submitted")
    best = merge([preprint, Citation(title=TITLE, venue="Cold Regions Letters", year=2025)])
    assert best == Citation(title=TITLE, venue="Cold Regions Letters", year=2025, pdf_url="a.pdf")


FULL = Citation(
    title=f"{TITLE}: evidence from radar",
    authors=("N. Berg", "K. Moss", "T. Okafor"),
    venue="Cold Regions Letters",
    year=2025,
    volume="9",
    pages="15-29",
    type="article",
    doi="10.1234/winter",
    confidence=0.9,
    source="/all",
)
BRIEF = Citation(title=FULL.title, authors=FULL.authors, venue="CRL", year=2025, confidence=0.6, source="/")


@pytest.mark.parametrize(
    "copy",
    [
        {"title": FULL.title.replace("storage", "storge")},
        {"title": TITLE},
        {"title": "Winter water storage in crev…", "venue": None},
        {"title": "Radar shows water in crevasses in winter", "doi": FULL.doi.upper()},
        {"title": "クレバス帯の冬季貯水", "authors": ("山田 花子",), "venue": "雪氷", "volume": "9", "pages": "15-29"},
        {"authors": ("N. Berg",), "et_al": True},
    ],
)
def test_a_copy_that_is_worded_otherwise_is_the_same_paper(copy):
    assert distinct([replace(BRIEF, **copy), FULL]) == [FULL]


@pytest.mark.parametrize(
    "other",
    [
        {"title": f"{FULL.title}, Part II"},
        {"title": f"{FULL.title} II", "doi": FULL.doi},
        {"title": FULL.title.replace("radar", "sonar")},
        {"title": TITLE, "year": 2024},
        {"doi": "10.1234/summer"},
        {"type": "thesis", "venue": "University of Bergtal"},
    ],
)
def test_sequels_versions_with_their_own_doi_and_theses_stay_apart(other):
    assert len(distinct([replace(BRIEF, **other), FULL])) == 2


def test_a_doi_that_a_page_gives_to_two_titles_joins_nothing():
    pasted = replace(BRIEF, title="Debris cover on cirque glaciers", doi=FULL.doi)
    assert len(distinct([replace(BRIEF, doi=FULL.doi), pasted, FULL])) == 2


def test_links_are_united_and_a_whole_list_of_authors_replaces_the_coauthors():
    code, slides = Resource("code", "code.zip"), Resource("slides", "talk.pdf")
    partial = replace(FULL, authors=FULL.authors[1:], omits_owner=True, owner="Nils Berg", links=(code,))
    merged = merge([partial, replace(BRIEF, links=(slides, code))])
    assert merged == replace(FULL, links=(code, slides), confidence=BRIEF.confidence)


def test_the_copy_that_was_read_more_surely_gives_the_authors():
    misread = replace(FULL, authors=(*FULL.authors, "Winter"), confidence=0.2)
    assert merge([misread, BRIEF]) == replace(FULL, venue="CRL", confidence=BRIEF.confidence, source="/")


citations = st.builds(
    Citation,
    title=st.sampled_from([TITLE, TITLE.lower(), "Preface", None]),
    venue=st.sampled_from([None, "arXiv", "Ice Workshop", "Cold Regions Letters"]),
    year=st.sampled_from([None, 2024, 2025]),
    source=st.sampled_from(["/a", "/b"]),
)


@given(st.lists(citations, max_size=8))
def test_no_title_is_lost_and_repeats_add_nothing(found):
    once = distinct(found)
    assert {str(each.title).lower() for each in once} == {str(each.title).lower() for each in found}
    assert len(distinct(found + found)) == len(once)


@given(st.lists(citations, max_size=8), st.randoms())
def test_the_groups_do_not_depend_on_the_order(found, random):
    def groups(ordered):
        numbers = join_groups([[Member(Features(citation))] for citation in ordered])
        return sorted(sorted(repr(ordered[at]) for at in group) for group in numbers)

    assert groups(random.sample(found, len(found))) == groups(found)


def test_a_preprint_does_not_join_a_conference_paper_to_its_journal_version():
    preprint = replace(BRIEF, venue="arXiv", year=2022, source="/other")
    conference = replace(BRIEF, venue="Symposium on Ice", type="conference", year=2023)
    assert sorted(each.year for each in distinct([preprint, conference, FULL])) == [2023, 2025]
