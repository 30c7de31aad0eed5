import pytest

from pubwatch.lists import find_items
from pubwatch.page import read_page
from tests.cvs import PAPERS, TITLES, docx_cv, paragraph, run


def citations(markup):
    return [item.citation for item in find_items(read_page(docx_cv(markup))) if not item.dropped]


def table_row(year, text):
    return f"<w:tbl><w:tr><w:tc>{paragraph(year)}</w:tc><w:tc>{paragraph(text)}</w:tc></w:tr></w:tbl>"


def tabbed_line(year, text):
    return f"<w:p>{run(year)}<w:r><w:tab/></w:r>{run(text)}</w:p>"


@pytest.mark.parametrize("write", [table_row, tabbed_line])
def test_a_margin_of_years(write):
    markup = "".join(write(str(2010 - n), paper[:-7] + ".") for n, paper in enumerate(PAPERS))
    assert [(c.title, c.year) for c in citations(markup)] == list(zip(TITLES, range(2010, 2006, -1), strict=True))


def test_a_text_box_is_read():
    box = f"<v:shape><v:textbox><w:txbxContent>{''.join(map(paragraph, PAPERS))}</w:txbxContent></v:textbox></v:shape>"
    assert [c.title for c in citations(f"<w:p><w:r><w:pict>{box}</w:pict></w:r></w:p>")] == TITLES


def test_a_hyperlink_gives_the_full_text():
    markup = f'<w:p>{run(PAPERS[0] + " ")}<w:hyperlink r:id="paper">{run("PDF")}</w:hyperlink></w:p>'
    assert citations(markup + paragraph(PAPERS[1]))[0].pdf_url == "https://lima.example/tides.pdf"


def test_markup_in_the_text_stays_text():
    assert "<h1>Tides</h1> & co" in [line.text for line in read_page(docx_cv(paragraph("<h1>Tides</h1> & co"))).lines]
