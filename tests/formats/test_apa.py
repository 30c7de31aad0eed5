from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.citations import Citation
from pubwatch.formats.apa import format_reference, plain_text

BASE = Citation(title="Tides in narrow bays", authors=("Mei Li",), year=2026)
STARS = {"plain": "{}", "italic": "*{}*", "marked": "**{}**", "link": "<{}>"}


def shown(marked=(), **fields):
    return "".join(STARS[span.style].format(span.text) for span in format_reference(replace(BASE, **fields), marked))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            {"venue": "Coastal Notes", "volume": "12", "issue": "3", "pages": "45-67", "doi": "10.5555/a<1>#"},
            "Tides in narrow bays. *Coastal Notes*, *12*(3), 45–67. <https://doi.org/10.5555/a%3C1%3E%23>",
        ),
        ({"venue": "Coast. Lett.", "article_number": "e41"}, "Tides in narrow bays. *Coast. Lett.*, Article e41."),
        ({"venue": "Coast. Lett.", "title": "Do tides lag?"}, "Do tides lag? *Coast. Lett.*"),
        (
            {"type": "conference", "venue": "Proceedings of Bays", "volume": "2", "pages": "1--9"},
            "Tides in narrow bays. In *Proceedings of Bays* (Vol. 2, pp. 1–9).",
        ),
        (
            {"type": "chapter", "venue": "Bays", "editors": ("Ana Sousa", "Tom Rao"), "publisher": "Quay Press"},
            "Tides in narrow bays. In A. Sousa & T. Rao (Eds.), *Bays*. Quay Press.",
        ),
        (
            {"type": "book", "venue": "Quay Press", "edition": "2", "translators": ("Tom Rao",)},
            "*Tides in narrow bays* (T. Rao, Trans., 2nd ed.). Quay Press.",
        ),
        ({"type": "book", "edition": "12"}, "*Tides in narrow bays* (12th ed.)."),
        (
            {"type": "thesis", "venue": "PhD thesis", "publisher": "University of Skarvik"},
            "*Tides in narrow bays* [PhD thesis]. University of Skarvik.",
        ),
        ({"type": "report", "venue": "Harbour Board"}, "*Tides in narrow bays* [Report]. Harbour Board."),
        ({"arxiv": "2601.00001"}, "*Tides in narrow bays* [Preprint]. <https://arxiv.org/abs/2601.00001>"),
        ({"url": "javascript:alert(1)", "pdf_url": "file:///a.pdf"}, "*Tides in narrow bays*."),
    ],
)
def test_each_type_has_its_form(fields, expected):
    assert shown(**fields) == f"Li, M. (2026). {expected}"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"authors": ("Jean-Luc van der Berg", "Mei Li")}, "van der Berg, J.-L., & **Li, M.**"),
        ({"authors": ("Rao TK", "Sousa A"), "et_al": True}, "Rao, T. K., Sousa, A., et al."),
        ({"authors": ("山田 花子", "김민준", "ليلى حداد")}, "山田 花子, 김민준, & ليلى حداد."),
        ({"authors": ("Ольга Петровна Смирнова",)}, "Смирнова, О. П."),
        ({"authors": ("The Tide Gauge Consortium", "123", "Mei Li")}, "The Tide Gauge Consortium, & **Li, M.**"),
        ({"authors": ("Tom Rao",), "omits_owner": True, "owner": "Mei Li"}, "**Li, M.**, with Rao, T."),
        ({"authors": ("Tom Rao",), "omits_owner": True}, "With Rao, T."),
        ({"authors": (), "omits_owner": True, "owner": "Mei Li"}, "**Li, M.**"),
        ({"authors": (), "editors": ("Mei Li",), "type": "book"}, "**Li, M.** (Ed.)."),
    ],
)
def test_the_byline_keeps_each_kind_of_name(fields, expected):
    assert shown({"Mei Li"}, **fields).partition(" (2026)")[0] == expected


def test_a_long_list_is_cut_but_keeps_marked_names():
    others = ("Tom Rao",) * 30
    byline = shown({"Mei Li"}, authors=(*others, "Mei Li", *others, "Ana Sousa")).partition(" (2026)")[0]
    assert byline == "Rao, T., " * 19 + "… **Li, M.**, … Sousa, A."


def test_missing_parts_are_said_or_left_out():
    assert shown(year=None, status="to_appear") == "Li, M. (in press). *Tides in narrow bays*."
    assert shown(year=None, authors=()) == "*Tides in narrow bays*. (n.d.)."
    assert shown(title=None, text="Notes on\ntides") == "Notes on tides"


@given(st.builds(Citation, title=st.text(), authors=st.lists(st.text()).map(tuple), venue=st.text(), url=st.text()))
def test_any_citation_is_one_line(citation):
    assert len(plain_text(format_reference(citation)).splitlines()) == 1
