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
from pubwatch.discovery.keywords.matching import NO_POSITION
from pubwatch.discovery.profile import read_profile
from pubwatch.lists.owner import is_common_name
from pubwatch.page import Page
from pubwatch.text.words import UNSPACED

#: Main text beyond this many characters is ignored.
MAX_TEXT_LENGTH = 6_000
#: The links, and the characters of each, that are searched for the addresses of scholarly profiles.
MAX_HREFS, MAX_HREF_LENGTH = 60, 40
#: The cue lists that describe a person. A sidebar repeats them on every page, so they are compared between pages.
PERSON_CUES = ("myself", "themself", "rank", "student", "interests", "education", "career", "contact", "identifiers")
#: The cue lists that tell whether a site belongs to a researcher, a group or a firm.
OWNER_CUES = (*PERSON_CUES, "ourselves", "group", "trade")
YEAR = re.compile(rb" (?:19|20)\d\d(?= )")


class PageSummary(NamedTuple):
    """The parts of one page from which its features are computed."""

    address: PageAddress
    profile: Profile
    title: str
    headings: list[str]
    #: The texts of its first links.
    anchors: str
    #: The addresses of its links to other sites, which are often only icons.
    external_links: str
    text: str
    #: How many links, headings, images and so on it has, and what its profile holds.
    counts: list[float]


class ContentFeatures(NamedTuple):
    """The models' inputs for a batch of pages."""

    #: The input of the linear model, whose score becomes one more feature.
    terms: list[Part]
    #: A row for each page. It starts with the counts of `OWNER_CUES`.
    features: Array


def summarise_page(page: Page, address: PageAddress, length: int) -> PageSummary:
    """`length` is the length of all the page's text."""
    outline, profile = page.outline, read_profile(page)
    headings = [text[:100] for text in outline.headings([1, 2, 3, 4], 20)]
    anchors = " ".join(link.text[:60] for link in outline.anchors[:25])
    hrefs = [link.href[:MAX_HREF_LENGTH] for link in outline.anchors[:MAX_HREFS]]
    external = " ".join([href for href in hrefs if ":" in href and address.site not in href])
    links, *others = (outline.counts.get(name, 0) for name in ("links", "images", "list items", "frames"))
    counts, own = [links, len(headings), *others], outline.take_main_text()
    printed = [*map(bool, (profile.affiliation, profile.orcid, profile.lists)), page.url in profile.lists]
    shown = [*counts, len(own) / (length + 1), *printed]
    return PageSummary(address, profile, page.title, headings, anchors, external, own[:MAX_TEXT_LENGTH], shown)


def content_features(views: Sequence[PageSummary]) -> ContentFeatures:
    texts, titles = Texts.of(view.text for view in views), Texts.of(view.title for view in views)
    tops = Texts.of(" ".join(view.headings[:2]) for view in views)
    headings = Texts.of(" ".join(view.headings) for view in views)
    lead, anchors = texts.opening(OPENING_WORDS), Texts.of(view.anchors for view in views)
    external = Texts.of(view.external_links for view in views)
    vectors = [cue_keywords().vectors(some) for some in (titles, tops, headings, lead, anchors, external)]
    cued, each = cue_keywords().counts(texts), texts.each()
    counted = np.array([(len(YEAR.findall(text)), *map(text.count, (b" i ", b" we ", b" the "))) for text in each])
    names = np.array(list(map(_name_features, views, titles.each(), each)))
    cues = [cue.name for cue in cue_keywords().lists]
    owners, personal = ([cues.index(name) for name in some] for some in (OWNER_CUES, PERSON_CUES))
    ranks = [cues.index("rank"), cues.index("student")]
    first_rank = cued.first[:, ranks].min(1)
    features = [
        cued.distinct[:, owners],
        np.delete(cued.distinct, owners, 1),
        cued.total[:, owners],
        cued.first[:, owners],
        np.c_[np.where(first_rank < NO_POSITION, abs(first_rank - names[:, 0]), NO_POSITION)],
        np.c_[(cued.distinct[:, personal] > 0).sum(1), (cued.first[:, personal] < OPENING_WORDS).sum(1)],
        np.c_[vectors[-1] >> cues.index("identifiers") & 1],
        [view.counts for view in views],
        np.c_[texts.lengths, titles.lengths, tops.lengths, counted[:, 0]],
        counted / (texts.lengths[:, None] + 20),
        names,
        *(unpack_bits(some, len(cue_keywords().lists)) for some in vectors[:5]),
    ]
    parts = texts.opening(MAX_WORDS), lead, titles, headings, anchors, external
    words = [hash_terms(some.words()) for some in parts]
    lists = hash_terms(*map(keyword_list_terms, vectors), cued.distinct.nonzero())
    return ContentFeatures(
        [*words, address_terms([view.address for view in views]), lists], np.hstack(features, dtype=np.float32)
    )


def _name_features(view: PageSummary, title: bytes, text: bytes) -> list[float]:
    """Describe where the person's name occurs. It is the whole title of a homepage, but part of their other titles."""
    name = {word for word in tokenise(view.profile.name or "") if len(word) > 1}
    patterns = [word if word >= UNSPACED.encode() else b" %b " % word for word in name]
    shares = [_share(patterns, b" %b " % b" ".join(tokenise(heading))) for heading in view.headings] if name else []
    last = "".join(path_segments(view.address)[-1:]).encode(errors="replace")
    first = min((place for place in map(text.find, patterns) if place >= 0), default=None)
    in_title = _share(patterns, title)
    return [
        NO_POSITION if first is None else text.count(b" ", 0, first),
        len(name),
        is_common_name(view.profile.name) if view.profile.name else -1,
        in_title,
        len(title) * (1 - in_title),
        any(0 <= title.find(pattern) <= 1 for pattern in patterns),
        next((place for place, share in enumerate(shares) if share), 30),
        max(shares[:3], default=0),
        max(map(text.count, patterns), default=0),
        any(word[:4] in last for word in name),
        any(word[:4] in view.address.site.encode() for word in name),
        any(word[:4] in view.address.folder.encode(errors="replace").lower() for word in name),
    ]


def _share(patterns: list[bytes], text: bytes) -> float:
    """Return the share of a text's letters that belong to the name."""
    return sum(len(each.strip()) for each in patterns if each in text) / (len(text) - text.count(b" ") + 0.1)
