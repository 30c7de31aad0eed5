import textwrap

import pytest
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from pubwatch.lists import find_items
from pubwatch.page import Style, read_page
from pubwatch.page.pdf.hyphens import Hyphens
from tests.cvs import PAPERS, TITLES, Pdf


def texts(pdf):
    return [line.text for line in read_page(pdf.save()).lines]


def citations(pdf):
    return [item.citation for item in find_items(read_page(pdf.save())) if not item.dropped]


def start():
    return Pdf().name().heading("Publications")


def test_a_link_annotation_gives_the_full_text():
    pdf = start().put("PDF", x=520)
    pdf.canvas.linkURL("https://lima.example/tides.pdf", (518, pdf.y - 2, 545, pdf.y + 9))
    for paper in PAPERS:
        pdf.line(paper, gap=7)
    assert [c.pdf_url for c in citations(pdf)] == ["https://lima.example/tides.pdf", None, None, None]


def test_fonts_become_styles():
    pdf = start().put("Tides of", font="Times-Italic").line("2020 and later", x=96)
    runs = read_page(pdf.save()).lines[-1].runs
    assert [(run.text, run.style) for run in runs] == [("Tides of", Style.ITALIC), (" 2020 and later", 0)]


def test_numbers_part_items_without_a_gap_and_may_count_down():
    pdf = start()
    for number, paper in enumerate(PAPERS):
        pdf.put(f"[{4 - number}]")
        for row in textwrap.wrap(paper, 60):
            pdf.line(row, x=85)
    assert [c.title for c in citations(pdf)] == TITLES


def test_a_hanging_indent_parts_items_without_a_gap():
    pdf = start()
    for paper in PAPERS:
        for number, row in enumerate(textwrap.wrap(paper, 50)):
            pdf.line(row, x=75 if number else 60)
    assert [c.title for c in citations(pdf)] == TITLES


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_are_read_one_after_the_other(across):
    pdf = start()
    rows = [[row for paper in half for row in [*textwrap.wrap(paper, 50), ""]] for half in (PAPERS[:2], PAPERS[2:])]
    cells = [(x, pdf.y - 12 * n, row) for x, own in zip((60, 320), rows, strict=True) for n, row in enumerate(own)]
    for x, pdf.y, row in sorted(cells, key=lambda cell: -cell[1]) if across else cells:
        pdf.put(row, x)
    assert [(c.title, c.year) for c in citations(pdf)] == list(zip(TITLES, range(2021, 2017, -1), strict=True))


def test_a_year_in_the_margin_dates_the_items_up_to_the_next():
    pdf = start()
    for year, paper in zip(("2021", "", "2018", ""), PAPERS, strict=True):
        pdf.put(year)
        for row in textwrap.wrap(paper[:-7] + ".", 70):
            pdf.line(row, x=130)
        pdf.y -= 6
    assert [(c.title, c.year) for c in citations(pdf)] == list(zip(TITLES, (2021, 2021, 2018, 2018), strict=True))


def test_a_heading_in_the_margin_may_take_two_lines():
    pdf = Pdf().name()
    for margin, row in zip(("Working", "Papers"), textwrap.wrap(PAPERS[0], 70), strict=True):
        pdf.put(margin, font="Times-Bold").line(row, x=150)
    assert texts(pdf)[-2:] == ["Working Papers", PAPERS[0]]


def test_running_heads_and_page_numbers_go():
    pdf = start()
    for number, paper in enumerate(PAPERS, 1):
        pdf.line(paper)
        pdf.y = 52
        pdf.line(f"Ana Lima, 4 Quay Street, page {number}").line(str(number), x=300).turn()
    assert texts(pdf)[-5:] == ["Publications", *PAPERS]


def test_an_accent_that_is_drawn_apart_joins_its_letter():
    pdf = start().put("Jos").put("´", x=74).put("e Lima", x=72.8)
    assert texts(pdf)[-1] == "José Lima"


def test_ligatures_are_spelled_out_and_broken_words_joined():
    registerFont(TTFont("Vera", "Vera.ttf"))
    pdf = start().line("A. Lima. Tidal ﬂats and ﬁsh in narrow and shallow estu-", font="Vera")
    pdf.line("aries. 2020.", font="Vera")
    assert texts(pdf)[-1] == "A. Lima. Tidal flats and fish in narrow and shallow estuaries. 2020."


@pytest.mark.parametrize(
    ("before", "after", "producer", "is_soft"),
    [
        ("estu-", "aries", "pdfTeX", True),
        ("sea-", "level", "pdfTeX", False),
        ("salt-", "marsh", "pdfTeX", False),
        ("Navier-", "Stokes", "pdfTeX", False),
        ("wave-", "driven", "Microsoft Word", False),
        ("sedi-", "ment", "Microsoft Word", True),
    ],
)
def test_hyphens_at_line_ends(before, after, producer, is_soft):
    assert Hyphens("Sea-level, salt and marsh sediment", producer).is_soft(before, after) == is_soft
