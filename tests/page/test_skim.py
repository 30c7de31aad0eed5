import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.discovery.keywords import tokenise
from pubwatch.page import read_page
from pubwatch.page.html.skim import MAX_LINKS, skim

PIECES = [
    *("<p>", "</p>", "<BR>", "<b>", "</b>", "<span class='a'>", "<img src=a.png>", "<a href='x.html'>", "</a>"),
    *("<!-- <a href=old.html>old</a> -->", "<script>if (a<b) s = '<a href=js.html>'</script>", "<STYLE>p>b{}</STYLE>"),
    *(" Ren&eacute;e ", " caf&#233;&nbsp;bar ", " 1 < 2 > 0 ", " 研究 ", " R&D ", "\n"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_a_skim_finds_the_words_and_links_that_the_parser_does(pieces):
    html = "".join(pieces)
    page, skimmed = read_page(html), skim(html)
    assert tokenise(skimmed.text) == tokenise(page.text)
    assert set(skimmed.links.addresses) == {node.attrs["href"] for node in page.tree.tags("a")}


def test_the_title_is_part_of_the_text():
    skimmed = skim("<TITLE lang=de>J&uuml;rgen</TITLE><p>Moore")
    assert (skimmed.title, skimmed.text.split()) == ("Jürgen", ["Jürgen", "Moore"])


def test_a_link_is_read_however_it_is_quoted_and_wrapped():
    links = skim("""<A data-href=no\nHREF = "it's.html"><b>One</b></A><a name=x>No</a><a href=b/ id=c>Two""").links
    assert (links.addresses, links.texts) == (["it's.html", "b/"], ["One", "Two"])


def test_only_the_first_links_count():
    assert len(skim("<a href=x>x</a>" * (MAX_LINKS + 1)).links.addresses) == MAX_LINKS


@pytest.mark.parametrize("opening", ["<a ", "<a href='", "<!--", "<script>", "<title ", "<meta refresh "])
def test_markup_that_is_never_closed_hides_the_rest_and_is_searched_once(opening):
    assert skim("tides " + opening * 200_000).text.split() == ["tides"]


def test_an_endless_character_reference_is_no_error():
    assert skim("kelp &#" + "9" * 5000).text.startswith("kelp")
