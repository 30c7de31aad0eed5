import pytest

from pubwatch.citations.citation import Resource
from pubwatch.lists import find_items
from pubwatch.page import read_page
from tests.lists.items.test_blocks import PAPERS, citations, listed

TITLES = [paper[0] for paper in PAPERS]
LOOK_ALIKE = "<ul><li>Nia Okoro, Per Lind. Mud on the move in winter storms. <i>Coastal Science Meeting</i>, 2019.</ul>"


@pytest.mark.parametrize(
    "heading",
    [
        *("Invited Talks", "Conference Paper Presentations", "Patents", "Grants", "Awards", "Further reading", "News"),
        *("招待講演", "邀请报告", "특허", "Vorträge", "Brevets", "Patentes", "Palestras", "Brevetti", "Доклады"),
    ],
)
def test_what_is_printed_like_a_paper_under_another_heading_is_no_publication(heading):
    assert [c.title for c in citations(f"<h2>Publications</h2>{listed()}<h2>{heading}</h2>{LOOK_ALIKE}")] == TITLES


def test_a_dropped_item_says_why():
    *_, talk = find_items(read_page(f"<h2>Publications</h2>{listed()}<h2>Talks</h2>{LOOK_ALIKE}"))
    assert talk.dropped == "it stands under “Talks”, which lists talks"


def test_a_talk_among_the_papers_is_dropped_by_its_own_words():
    talk = ("Mud on the move in winter storms", ("Nia Okoro",), "Invited talk at the Coastal Meeting", 2019)
    assert [c.title for c in citations("<h2>Publications</h2>" + listed(papers=[*PAPERS, talk]))] == TITLES


@pytest.mark.parametrize(
    "heading",
    [
        "<p>Publications (* equal contribution)</p>",
        "<p><b>Things I wrote</b></p>",
        "<p>Here are some recent papers:</p>",
    ],
)
def test_a_list_after_the_news_is_kept_however_it_is_headed(heading):
    news = "<p><b>News</b></p><ul><li>May 2021: Ida joins the group.</ul>"
    assert [c.title for c in citations(news + heading + listed("breaks"))] == TITLES


def test_a_label_in_one_card_says_nothing_of_the_next():
    draft = listed("cards", PAPERS[:1]).replace("<h3>", "<div>Work in progress</div><h3>")
    found = citations("<h2>Publications</h2>" + draft + listed("cards", PAPERS[1:]))
    assert [c.title for c in found][-3:] == TITLES[1:]


def test_decomposed_letters_read_as_composed_ones():
    found = citations("<h2>Publications</h2>" + listed().replace("Lind", "Pen\u0303a"))
    assert found[0].authors == ("Nia Okoro", "Per Pe\u00f1a")


def test_years_after_a_section_of_drafts_are_no_part_of_it():
    titles = ("Mud on the move in winter storms", "Why lagoons close in dry summers")
    draft = "<p><b>In preparation</b></p>" + "".join(f"<p>Nia Okoro, Per Lind. {title}.</p>" for title in titles)
    years = "".join(f"<p><b>{paper[3]}</b></p>{listed(papers=[paper])}" for paper in PAPERS)
    found = citations(f"<h1>Publications</h1>{draft}{years}")
    assert [(c.title, c.section) for c in found] == [(title, "Publications") for title in TITLES]


def test_work_in_progress_that_can_be_read_is_a_paper():
    found = citations("<h2>Work in progress</h2>" + listed(more='<a href="draft.pdf">PDF</a>'))
    assert [c.title for c in found] == TITLES


@pytest.mark.parametrize("wrapper", ["<nav>", '<div style="display: none">'])
def test_a_wrapper_around_the_whole_page_hides_nothing(wrapper):
    found = citations(f"{wrapper}<h2>Publications</h2>{listed()}<h2>Talks</h2>{LOOK_ALIKE}")
    assert [(c.title, c.section) for c in found] == [(title, "Publications") for title in TITLES]


def test_a_topic_that_sounds_like_another_section_keeps_its_papers():
    assert [c.title for c in citations(f"<h1>Publications</h1><h2>Education</h2>{listed()}")] == TITLES


def test_a_bibtex_entry_under_an_item_is_no_second_item():
    entry = "<pre>@article{okoro,\n title = {Tidal mixing in shallow estuaries},\n author = {Okoro, Nia},\n}</pre>"
    html = "<h2>Publications</h2>" + listed("cards", PAPERS[:1], entry) + listed("cards", PAPERS[1:])
    assert [c.title for c in citations(html)] == TITLES


def test_coauthors_stay_as_printed_and_the_owner_is_named_beside_them():
    items = "".join(f"<li>“{t}” (with {a[-1]}), <i>{v}</i>, {y}." for t, a, v, y in PAPERS[:2])
    found = citations(f"<title>Publications of Nia Okoro</title><h1>Nia Okoro</h1><h2>Papers</h2><ul>{items}</ul>")
    assert [(c.authors, c.omits_owner, c.owner) for c in found] == [
        (("Per Lind",), True, "Nia Okoro"),
        (("Ida Brandt",), True, "Nia Okoro"),
    ]


def test_links_are_sorted_by_kind():
    links = """<a href="s.pdf">slides</a> <a href="https://github.com/lab/tides"><img src="icon.png"></a>
        <a href="https://youtu.be/x">talk</a> <a href="https://doi.org/10.5555/tide.1">journal</a>"""
    found = citations("<h2>Publications</h2>" + listed(more=links))[0]
    assert [link.kind for link in found.links] == ["slides", "code", "video", "publisher"]
    assert found.links[0] == Resource("slides", "s.pdf")
    assert (found.pdf_url, found.doi, found.url) == (None, "10.5555/tide.1", "https://doi.org/10.5555/tide.1")


def test_a_heading_gives_type_and_status_where_the_item_does_not():
    items = "".join(f"<li>{', '.join(a)} ({y}). {t}." for t, a, _, y in PAPERS)
    found = citations(f"<h1>Papers</h1><h2>Under review</h2><ul>{items}</ul>")
    assert {(c.type, c.status, c.section) for c in found} == {("preprint", "submitted", "Under review")}


def test_marks_point_at_the_fields_in_the_text():
    icon = '<a href="a.pdf"><img src="pdf.png"></a> '
    item = find_items(read_page("<h2>Publications</h2>" + listed().replace("<li>", "<li>" + icon)))[0]
    assert [(mark.field, item.citation.text[mark.start : mark.end]) for mark in item.marks] == [
        ("authors", "Nia Okoro"),
        ("authors", "Per Lind"),
        ("title", TITLES[0]),
        ("venue", "Journal of Coastal Physics"),
        ("year", "2021"),
    ]
