from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pubwatch.lists import find_blocks
from pubwatch.page import read_page

PAPERS = [
    ("Tidal mixing in shallow estuaries", ("Nia Okoro", "Per Lind"), "Journal of Coastal Physics", 2021),
    ("How salt marshes store carbon after storms", ("Nia Okoro", "Wen Zhao", "Ida Brandt"), "Wetland Letters", 2020),
    ("A low-cost sensor for suspended sediment", ("Tomas Reyes", "Nia Okoro"), "Marine Instruments Review", 2018),
    ("Seasonal fronts of the northern lagoon", ("Nia Okoro", "Ida Brandt"), "Journal of Coastal Physics", 2017),
]
LAYOUTS = {
    "list": ("<ul>{}</ul>", "<li>{a}. {t}. <i>{v}</i>, {y}. {more}</li>"),
    "breaks": ("<p>{}</p>", "<b>{t}</b><br>{a}<br>{v} ({y}) {more}<br><br>"),
    "table": ("<table>{}</table>", "<tr><td><img src=x.png></td><td><b>{t}</b><br>{a}<br>{v}, {y}<br>{more}</td></tr>"),
    "definitions": ("<dl>{}</dl>", "<dt>{a} ({y})</dt><dd>“{t}”, <i>{v}</i>. {more}</dd>"),
    "cards": ("{}", "<div class=card><h3>{t}</h3><p>{a}</p><p>{v} {y}</p><div>{more}</div></div>"),
}


def listed(layout="list", papers=PAPERS, more=""):
    around, item = LAYOUTS[layout]
    return around.format("".join(item.format(t=t, a=", ".join(a), v=v, y=y, more=more) for t, a, v, y in papers))


def citations(html, url=None):
    return [citation for block in find_blocks(read_page(html, url)) for citation in block.citations]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_papers(layout):
    found = citations("<h2>Publications</h2>" + listed(layout, more='<a href="p.pdf">PDF</a>'))
    assert [(c.title, c.authors, c.venue, c.year) for c in found] == PAPERS
    assert {c.pdf_url for c in found} == {"p.pdf"}


def test_blocks_have_their_headings_and_say_whether_they_are_online():
    online = listed(papers=PAPERS[:2], more='<a href="a.ps.gz">[ps]</a>')
    blocks = find_blocks(read_page(f"<h2>Journal articles</h2>{online}<h2>Reports</h2>{listed(papers=PAPERS[2:])}"))
    assert [(b.heading, len(b.citations), b.online) for b in blocks] == [
        ("Journal articles", 2, True),
        ("Reports", 2, False),
    ]


def test_an_item_without_a_year_takes_that_of_its_heading():
    items = (f"<h3>{y}</h3><p>{', '.join(a)}. {t}. <i>{v}</i>.</p>" for t, a, v, y in PAPERS)
    found = citations("<h1>Papers</h1>" + "".join(items))
    assert [(c.year, c.section) for c in found] == [(paper[3], "Papers") for paper in PAPERS]


def test_a_span_of_years_dates_no_item():
    items = "".join(f"<p>{', '.join(a)}. {t}. <i>{v}</i>.</p>" for t, a, v, _ in PAPERS)
    assert [c.year for c in citations(f"<h1>Papers</h1><h3>2010–2014</h3>{items}")] == [None] * 4


@pytest.mark.parametrize(
    ("links", "wanted"),
    [
        ('<a href="s.pdf">slides</a> <a href="p.pdf">paper</a>', "https://lab.example/p.pdf"),
        ('<a href="a.pdf">Appendix</a>', None),
        ('<a href="p.ps">ps</a> <a href="p.pdf">pdf</a>', "https://lab.example/p.pdf"),
        ('<a href="/p.pdf"><img src="icon.png" alt="download"></a>', "https://lab.example/p.pdf"),
        ('<a href="javascript:open(1)">PDF</a>', None),
    ],
)
def test_the_full_text_is_the_paper_itself(links, wanted):
    found = citations("<h2>Publications</h2>" + listed(more=links), "https://lab.example/")
    assert [c.pdf_url for c in found] == [wanted] * 4


def test_what_surrounds_a_list_is_no_item():
    html = f"""<nav><a href=/>Home</a> <a href=/cv>CV</a></nav><h1>Nia Okoro</h1>
        <p>I study how tides move water and mud. Since 2015 I have taught at Harbour University.</p>
        <h2>News</h2><ul><li>May 2021: Our paper on tidal mixing was accepted.<li>June 2020: Ida joins the group.</ul>
        <h2>Publications</h2>{listed()}
        <h2>Invited talks</h2><ul><li>Nia Okoro. Mud on the move. <i>Coastal Science Meeting</i>, 2019.</ul>
        <h2>Teaching</h2><ul><li>Fluid Dynamics of the Ocean, Spring 2020</ul><p>Back to top. Copyright 2021.</p>"""
    assert [c.title for c in citations(html)] == [paper[0] for paper in PAPERS]


@pytest.mark.parametrize("html", ["", "<p>x", "<frameset><frame src=a></frameset>", "<div>" * 3000 + "deep"])
def test_a_page_with_next_to_nothing_has_no_blocks(html):
    assert find_blocks(read_page(html)) == ()


SOUP = st.sampled_from(
    ["<p>", "<li>", "<br>", "<h2>", "</h2>", "<b>", "<a href=a.pdf>", "</a>", "<td>", "<pre>", "2019"]
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(SOUP | st.just(listed()) | st.text(max_size=20).map(escape), max_size=12).map("".join))
def test_every_citation_from_tag_soup_has_a_title_that_it_prints(html):
    assert all(citation.title and citation.title in citation.text for citation in citations(html))
