"""Computes the second stage's features from each page's own content, without its menus and links."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pubwatch.discovery.homepages.addresses import PageAddress
from pubwatch.discovery.homepages.graph import Array
from pubwatch.discovery.homepages.paths import address_terms, path_segments
from pubwatch.discovery.homepages.records import Profile
from pubwatch.discovery.homepages.terms import (
    MAX_WORDS,
    OPENING_WORDS,
    Part,
    hash_terms,
    keyword_list_terms,
    unpack_bits,
)
from pubwatch.discovery.keywords import Texts, cue_keywords, tokenise
from pubwatch.discovery.profile import read_profile
from pubwatch.page import Page

#: Main text beyond this many characters is ignored.
MAX_TEXT_LENGTH = 6_000
YEAR = re.compile(rb" (?:19|20)\d\d(?= )")


class PageSummary(NamedTuple):
    """The parts of one page from which its features are computed."""

    address: PageAddress
    profile: Profile
    title: str
    headings: list[str]
    #: The texts of its first links.
    anchors: str
    text: str
    #: How many links, headings, images and so on it has, and what its profile holds.
    counts: list[float]


class ContentFeatures(NamedTuple):
    """The models' inputs for a batch of pages."""

    #: The input of the linear model, whose score becomes one more feature.
    terms: list[Part]
    #: A row for each page.
    features: Array


def summarise_page(page: Page, address: PageAddress, length: int) -> PageSummary:
    """`length` is the length of all the page's text."""
    outline, profile = page.outline, read_profile(page)
    headings = [text[:100] for text in outline.headings([1, 2, 3, 4], 20)]
    anchors = " ".join(link.text[:60] for link in outline.anchors[:25])
    links, *others = (outline.counts.get(name, 0) for name in ("links", "images", "list items", "frames"))
    counts, own = [links, len(headings), *others], outline.take_main_text()
    printed = [*map(bool, (profile.affiliation, profile.orcid, profile.lists)), page.url in profile.lists]
    shown = [*counts, len(own) / (length + 1), *printed]
    return PageSummary(address, profile, page.title, headings, anchors, own[:MAX_TEXT_LENGTH], shown)


def content_features(views: Sequence[PageSummary]) -> ContentFeatures:
    texts, titles = Texts.of(view.text for view in views), Texts.of(view.title for view in views)
    tops = Texts.of(" ".join(view.headings[:2]) for view in views)
    headings = Texts.of(" ".join(view.headings) for view in views)
    lead, anchors = texts.opening(OPENING_WORDS), Texts.of(view.anchors for view in views)
    vectors = [cue_keywords().vectors(some) for some in (titles, tops, headings, lead, anchors)]
    cued, each = cue_keywords().counts(texts), texts.each()
    counted = np.array([(len(YEAR.findall(text)), *map(text.count, (b" i ", b" we ", b" the "))) for text in each])
    features = [
        [view.counts for view in views],
        np.c_[texts.lengths, titles.lengths, tops.lengths, counted[:, 0]],
        counted / (texts.lengths[:, None] + 20),
        list(map(_name_features, views, titles.each(), each)),
        cued,
        *(unpack_bits(some, len(cue_keywords().lists)) for some in vectors[:4]),
    ]
    words = [hash_terms(some.words()) for some in (texts.opening(MAX_WORDS), lead, titles, headings, anchors)]
    lists = hash_terms(*map(keyword_list_terms, vectors), cued.nonzero())
    return ContentFeatures(
        [*words, address_terms([view.address for view in views]), lists], np.hstack(features, dtype=np.float32)
    )


def _name_features(view: PageSummary, title: bytes, text: bytes) -> list[float]:
    """Describe where the person's name occurs. It is the whole title of a homepage, but part of their other titles."""
    name = {word for word in tokenise(view.profile.name or "") if len(word) > 1}
    shares = [_share(name, tokenise(heading)) for heading in view.headings] if name else []
    last = "".join(path_segments(view.address)[-1:]).encode(errors="replace")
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
