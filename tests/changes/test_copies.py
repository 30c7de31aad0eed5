from hypothesis import given
from hypothesis import strategies as st

from pubwatch.changes import distinct, merge
from pubwatch.citations import Citation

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
