"""The shortcuts for plain addresses give what the URL parser gives."""

import pickle

import pytest
from ada_url import join_url
from hypothesis import given, settings
from hypothesis import strategies as st

from pubwatch.page import Link
from pubwatch.page.addresses import resolve_address

BASES = [
    "https://example.org/lab/papers.html?page=2#top",
    "http://ana:secret@EXAMPLE.org:8080/a/../b/",
    "http://example.org",
    "http://example.org//a//b",
    "file:///home/ana/papers.html",
    "mailto:ana@example.org",
    "papers.html",
]
STARTS = ["", "", "/", "//", "../", "https://example.org", "http://a.b/", "https://xn--a.org/", "http://1.0x", "HTTP:"]
PIECES = [*"aZ1_~-./?#:@%&=;'\" \\\té^|`<{[", "..", "%2e", "%2E", "%20", "/.", ".pdf", "xn--", ":443"]


def parsed(base, href):
    try:
        return join_url(base, href)
    except ValueError:
        return None


@settings(max_examples=1500)
@given(st.sampled_from(BASES), st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=6))
def test_any_address_is_resolved_as_the_parser_does(base, start, pieces):
    href = start + "".join(pieces)
    assert resolve_address(base, href) == parsed(base, href)


@pytest.mark.parametrize("href", ["", "?page=3", "#top", "a.pdf", "/a/./b", "a/%2E%2e/b", "https://example.org"])
def test_an_address_keeps_what_it_should_of_its_page(href):
    assert resolve_address(BASES[0], href) == parsed(BASES[0], href)


def test_a_link_survives_pickling():
    link = Link("https://example.org/", "Papers", "frame")
    assert pickle.loads(pickle.dumps(link)) == link
