"""Finds a page's title, text and links in one pass over its markup, so that discovery need not parse most pages."""

import re
from functools import lru_cache
from html import unescape
from itertools import compress
from typing import NamedTuple

from pubwatch.page.html.tags import IGNORED_TAGS

#: Text beyond this many characters is ignored.
MAX_TEXT_LENGTH = 1_000_000
#: Links beyond this many are ignored.
MAX_LINKS = 2_000
HIDDEN = "|".join(rf"{tag}[\s>][^<]*+(?:<(?!/{tag})[^<]*+)*+" for tag in IGNORED_TAGS if tag not in ("rt", "rp"))
#: The rest of a tag, from the address in it: ` class=menu href="cv.html">`.
ADDRESS = r"""[^>]*?[\s"'](?:href|src)\s*+=\s*+["']?+((?<=")[^">]*+|(?<=')[^'>]*+|[^\s>]*+)[^>]*+>?"""
#: Tags that only wrap a link's text: `<span class=icon><b>`.
WRAPPING = r"(?:\s*+<(?:span|b|i|font|strong|div|/span|/i)\b[^>]*+>?)*+"
#: Further tags that their first letters show to be irrelevant. One long match is faster than a match for each.
FOLLOWING = r"(?:\s*+<(?:[/cdeghj-ru-z]|br|b(?=>)|t[rd]|sp|im|fo)[^>]*+>?)*+"
#: An end tag, a link with its tag and address, a comment, an element that is not shown, or any other tag.
#: What is left open runs to the end of the page, so that no stretch is searched again and the time stays linear.
MARKUP = re.compile(
    rf"<(?:/[^>]*+>?{FOLLOWING}|(?=[abfi])(a|base|i?frame)(?=\s){ADDRESS}{WRAPPING}|!(?=--).*?(?:-->|\Z)"
    rf"|(?=[sta][ceytn])(?:{HIDDEN})|[a-z!?][^>]*+>?{FOLLOWING})",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)
TITLE = re.compile(r"<title\b[^<>]*+>([^<]*+)", re.IGNORECASE | re.ASCII)
#: `<meta http-equiv=refresh content="0; url=new/">`
REFRESH = re.compile(r"""<meta\s(?=[^<>]*?refresh)[^<>]*?\d ?[;,]\s*+(?:url ?= ?)?['"]?([^'"<>]*+)""", re.IGNORECASE)
ENTITY = re.compile(r"&#?\w{1,32};?", re.ASCII)
#: In an address "&copy=1" is no entity.
WHOLE_ENTITY = re.compile(r"&#?\w{1,32};", re.ASCII)


class SkimmedLinks(NamedTuple):
    """A page's links as three parallel lists. A refresh counts as a frame, and <base> as a link."""

    tags: list[str]
    addresses: list[str]
    #: What follows each tag, up to the next.
    texts: list[str]


class Skim(NamedTuple):
    title: str
    #: Includes the title.
    text: str
    links: SkimmedLinks


def skim(html: str) -> Skim:
    pieces = MARKUP.split(html)
    tags, title = pieces[1::3], TITLE.search(html)
    links = SkimmedLinks(
        [*filter(None, tags)], [*compress(pieces[2::3], tags)][:MAX_LINKS], [*compress(pieces[3::3], tags)]
    )
    if not links.tags and (refresh := REFRESH.search(html)):
        links = SkimmedLinks(["frame"], [refresh[1]], [""])
    return Skim(unescape_text(title[1]) if title else "", unescape_text(" ".join(pieces[::3])), links)


def unescape_text(written: str) -> str:
    return ENTITY.sub(_character, written[:MAX_TEXT_LENGTH])


def unescape_href(written: str) -> str:
    return WHOLE_ENTITY.sub(_character, written)


def _character(entity: re.Match[str]) -> str:
    return _cached_unescape(entity[0])


_cached_unescape = lru_cache(maxsize=1024)(unescape)
