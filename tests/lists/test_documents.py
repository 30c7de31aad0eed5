import pytest

from pubwatch.lists import classify_with_items, find_items
from pubwatch.lists.documents import keep_publications
from pubwatch.lists.items.sections import CONTACT
from pubwatch.lists.owner import read_masthead
from pubwatch.page import read_page
from tests.cvs import PAPERS, TITLES, Pdf, docx_cv, paragraph, pdf_cv

OTHERS = [paper.replace("A. Lima", "R. Stone").replace(" of ", " and ") for paper in PAPERS]
PROSE = "we show that the tide mixes the water of a narrow bay far more than was thought, and that it does so at night"


def titles(body):
    return [item.citation.title for item in find_items(read_page(body)) if not item.dropped]


@pytest.mark.parametrize("make", [pdf_cv, docx_cv])
def test_a_cv_gives_its_owner_and_papers(make):
    page = read_page(make())
    verdict, items = classify_with_items(page)
    assert read_masthead(page).owner == "Ana Lima"
    assert [citation.title for citation in verdict.citations] == TITLES
    assert [page.lines[n].text for item in items for n in item.lines] == PAPERS


@pytest.mark.parametrize("make", [pdf_cv, docx_cv])
def test_what_is_stored_has_only_publications_and_reads_the_same(make):
    page = read_page(make())
    verdict, items = classify_with_items(page)
    stored = keep_publications(page, items)
    again = read_page(stored, None, "text/html")
    assert [line.text for line in again.lines] == ["Ana Lima", "Publications", *PAPERS]
    assert classify_with_items(again)[0] == verdict
    assert keep_publications(again, find_items(again)) == stored


def test_contact_details_among_the_papers_are_not_stored():
    entries = [PAPERS[0], "Tel.: 030 1234567", PAPERS[1] + " For a copy, write to ana@lima.example.", *PAPERS[2:]]
    page = read_page(docx_cv("".join(map(paragraph, [*entries, "4 Quay Street, Northfield"]))))
    stored = keep_publications(page, find_items(page))
    assert titles(stored) == TITLES
    assert not any(detail in stored for detail in (b"1234567", b"@", b"Quay"))


@pytest.mark.parametrize(
    "text", ["10.1234/555-010-0199", "ISBN 978-3-16-148410-0", "Cell 185, 1234-1245", "Tides@Home"]
)
def test_parts_of_citations_are_no_contact_details(text):
    assert not CONTACT.search(text)


@pytest.mark.parametrize(
    "heading",
    ["Talks", "Posters", "Grants", "Teaching", "Awards", "Datasets", "Theses Supervised", "Theses", "Referees"],
)
def test_other_sections_stay_out(heading):
    assert titles(Pdf().name().section("Publications", PAPERS).section(heading, OTHERS).save()) == TITLES


def test_a_list_needs_no_heading():
    pdf = Pdf().name()
    for paper in PAPERS:
        pdf.line(paper, gap=7)
    assert titles(pdf.save()) == TITLES


@pytest.mark.parametrize("heading", ["References", "Bibliography"])
def test_the_references_of_a_paper_are_no_list(heading):
    pdf = Pdf().line("Night Tides in a Narrow Bay", size=18).heading("1 Introduction")
    for _ in range(30):
        pdf.line(PROSE)
    assert classify_with_items(read_page(pdf.section(heading, OTHERS).save()))[0].index is None


def test_a_citation_on_a_slide_is_no_list():
    assert titles(Pdf().section("Why tides matter", ["They mix the water", PAPERS[0]]).save()) == []
