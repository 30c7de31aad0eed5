"""What pages show of themselves to the second stage, once their menus and links are set aside."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pubwatch.discovery.homepages.addresses import Address
from pubwatch.discovery.homepages.graph import Array
from pubwatch.discovery.homepages.paths import address_terms, steps_to
from pubwatch.discovery.homepages.records import Profile
from pubwatch.discovery.homepages.terms import MOST_WORDS, OPENING_WORDS, Part, bits_of, lists_in, part_of
from pubwatch.discovery.keywords import Texts, cues, normalised
from pubwatch.discovery.profile import profile_of
from pubwatch.page import Page

#: Of a page's own text, this many characters are read.
MOST_TEXT = 6_000
CHROME = ["nav", "footer", "a", "button", "noscript"]
YEAR = re.compile(rb" (?:19|20)\d\d(?= )")


class View(NamedTuple):
    """What is taken from a page's tree."""

    address: Address
    profile: Profile
    title: str
    headings: list[str]
    #: The texts of its first links.
    anchors: str
    text: str
    #: How many links, headings, images and so on it has, and what its profile holds.
    counts: list[float]


class Look(NamedTuple):
    """What the views of many pages give the models."""

    #: For the linear model, whose score then joins the signs.
    terms: list[Part]
    #: A row for each page.
    signs: Array


def view_of(page: Page, address: Address, length: int) -> View:
    """`length` is that of all its text. This cuts the menus and links out of the page's tree."""
    tree, profile = page.tree, profile_of(page)
    headings = [node.text()[:100] for node in tree.css("h1, h2, h3, h4")[:20]]
    links = tree.tags("a")
    anchors = " ".join([node.text()[:60] for node in links[:25]])
    counts = [len(links), len(headings), *(len(tree.tags(tag)) for tag in ("img", "li", "frame"))]
    tree.strip_tags(CHROME, recursive=True)
    own = tree.body.text(separator=" ") if tree.body else ""
    printed = [*map(bool, (profile.affiliation, profile.orcid, profile.lists)), page.url in profile.lists]
    shown = [*counts, len(own) / (length + 1), *printed]
    return View(address, profile, page.title, headings, anchors, own[:MOST_TEXT], shown)


def look_at(views: Sequence[View]) -> Look:
    texts, titles = Texts.of(view.text for view in views), Texts.of(view.title for view in views)
    tops = Texts.of(" ".join(view.headings[:2]) for view in views)
    headings = Texts.of(" ".join(view.headings) for view in views)
    lead, anchors = texts.opening(OPENING_WORDS), Texts.of(view.anchors for view in views)
    vectors = [cues().vectors(some) for some in (titles, tops, headings, lead, anchors)]
    cued, each = cues().counts(texts), texts.each()
    counted = np.array([(len(YEAR.findall(text)), *map(text.count, (b" i ", b" we ", b" the "))) for text in each])
    signs = [
        [view.counts for view in views],
        np.c_[texts.lengths, titles.lengths, tops.lengths, counted[:, 0]],
        counted / (texts.lengths[:, None] + 20),
        list(map(_of_name, views, titles.each(), each)),
        cued,
        *(bits_of(some, len(cues().lists)) for some in vectors[:4]),
    ]
    words = [part_of(some.words()) for some in (texts.opening(MOST_WORDS), lead, titles, headings, anchors)]
    lists = part_of(*map(lists_in, vectors), cued.nonzero())
    return Look([*words, address_terms([view.address for view in views]), lists], np.hstack(signs, dtype=np.float32))


def _of_name(view: View, title: bytes, text: bytes) -> list[float]:
    """Where the person's name stands. On a homepage it is all of the title; on their other pages, only a part."""
    name = {word for word in normalised(view.profile.name or "") if len(word) > 1}
    shares = [_share(name, normalised(heading)) for heading in view.headings] if name else []
    last = "".join(steps_to(view.address)[-1:]).encode(errors="replace")
    spaced, title_words = [b" %b " % word for word in name], title.split()
    first = min((place for place in map(text.find, spaced) if place >= 0), default=None)
    return [
        len(name),
        _share(name, title_words),
        not name.isdisjoint(title_words[:1]),
        next((place for place, share in enumerate(shares) if share), 30),
        max(shares[:3], default=0),
        1000 if first is None else text.count(b" ", 0, first),
        max(map(text.count, spaced), default=0),
        any(word[:4] in last for word in name),
        any(word[:4] in view.address.site.encode() for word in name),
    ]


def _share(name: set[bytes], words: list[bytes]) -> float:
    return sum(map(name.__contains__, words)) / (len(words) + 0.1)
