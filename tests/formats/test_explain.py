from dataclasses import replace

from hypothesis import example, given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from pubwatch.citations.citation import Citation, Resource
from pubwatch.citations.parser.spans import FieldPosition
from pubwatch.formats.explain import explain_page, markup, report
from pubwatch.lists.results import Item
from pubwatch.page import read_page

PAGE = read_page("<h2>Papers</h2><p>M. Li. Tides. 2021<br>We study them.<h2>Talks</h2><p>Waves, in Brest<p>Goodbye")
PAPER = Item(
    range(1, 3),
    Citation(title="Tides", authors=("M. Li",), year=2021, text="M. Li. Tides. 2021", confidence=0.25),
    (FieldPosition("authors", 0, 5), FieldPosition("title", 7, 12), FieldPosition("year", 14, 18)),
)
TALK = Item(range(4, 5), Citation(title="Waves", text="Waves, in Brest"), dropped="it is a talk")


def read(*items, name="list.html"):
    return LexborHTMLParser(report([explain_page(name, PAGE, items)]))


def texts(tree, selector):
    return [node.text() for node in tree.css(selector)]


def test_each_field_is_coloured_where_it_stands():
    marks = read(PAPER).css("article mark")
    assert [(mark.attrs["class"], mark.text()) for mark in marks] == [
        ("authors", "M. Li"),
        ("title", "Tides"),
        ("date", "2021"),
    ]


def test_every_line_of_the_page_is_shown_once_and_in_order():
    shown = texts(read(PAPER, TALK), "h3, .line, .printed p")
    assert shown == [line.text for line in PAGE.lines]


def test_doubts_and_drops_are_summed_up_and_explained():
    tree = read(PAPER, TALK)
    assert texts(tree, ".summary li") == ["1 publication", "1 of them to review:1", "1 dropped: it is a talk"]
    assert texts(tree, "article header") == ["1to review, confidence 0.25", "Dropped: it is a talk"]
    assert all(tree.css_first(jump.attrs["href"]) for jump in tree.css(".summary a"))


def test_an_item_known_only_from_metadata_is_shown_last():
    assert texts(read(replace(PAPER, lines=range(0))), "h3")[-1] == "Known only from the page's metadata"


@given(st.text())
@example('"><script>alert(1)</script><img src=x>')
@example("javascript:alert(1)")
def test_text_stays_text_and_only_web_addresses_are_links(text):
    citation = Citation(title=text, text=text, url=text, links=(Resource("code", text),), pdf_url="https://a.example/")
    tree = read(Item(range(1), citation, (FieldPosition("title", 0, 3),)), replace(TALK, dropped=f"-{text}"), name=text)
    assert not tree.css("script, img, link, iframe, [src]")
    assert {link.attrs["href"] for link in tree.css("a:not([href^='#'])")} == {"https://a.example/"}


def test_a_long_address_is_shortened_in_a_links_text_only():
    url = "https://files.example/" + "a" * 200
    assert markup.link(url) == f'<a href="{url}" rel="noreferrer">{url[:60]}…</a>'
