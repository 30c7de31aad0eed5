"""What a page shows of itself to the second stage, once its menus and links are set aside."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from pubwatch.discovery.addresses import Address
from pubwatch.discovery.keywords import cues, normalised
from pubwatch.discovery.records import Profile
from pubwatch.discovery.terms import MOST_WORDS, Terms, address_terms, named, steps_to
from pubwatch.page import Page

LEAD_WORDS = 50
#: Of a page's own text, this many characters are read.
MOST_TEXT = 6_000
CHROME = ["nav", "footer", "a", "button", "noscript"]
YEAR = re.compile(rb" (?:19|20)\d\d(?= )")


@dataclass(frozen=True, slots=True)
class Look:
    #: For the linear model, whose score then joins the signs.
    terms: Terms
    signs: list[float]


def look_at(page: Page, address: Address, profile: Profile) -> Look:
    """This cuts the menus and links out of the page's tree, so it comes last."""
    tree = page.tree
    headings = [normalised(node.text()[:100]) for node in tree.css("h1, h2, h3, h4")[:20]]
    links = tree.tags("a")
    anchors = normalised(" ".join([node.text()[:60] for node in links[:25]]))
    counts = [len(links), len(headings), *(len(tree.tags(tag)) for tag in ("img", "li", "frame"))]
    length = len(page.text)
    tree.strip_tags(CHROME, recursive=True)
    own = tree.body.text(separator=" ") if tree.body else ""
    text, title = normalised(own[:MOST_TEXT]), normalised(page.title)
    lead, tops, all_headings = text[:LEAD_WORDS], _joined(headings[:2]), _joined(headings)
    name = [word for word in normalised(profile.name or "") if len(word) > 1]
    vectors = [cues().vector(part) for part in (title, tops, all_headings, lead, anchors)]
    cued = cues().counts(text)
    sizes = [len(text), len(title), len(tops), len(own) / (length + 1)]
    years = len(YEAR.findall(b" ".join(text)))
    signs = [
        *counts,
        *sizes,
        years,
        years / (len(text) + 20),
        *(text.count(word) / (len(text) + 20) for word in (b"i", b"we", b"the")),
        *_of_name(name, address, title, headings, text),
        *map(bool, (profile.affiliation, profile.orcid, profile.lists)),
        page.url in profile.lists,
        *cued,
    ]
    lists = {term for part, vector in enumerate(vectors) for term in named(b"%d" % part, vector)}
    lists.update(b"text %d" % bit for bit, count in enumerate(cued) if count)
    words = [set(part).difference(name) for part in (text[:MOST_WORDS], lead, title, all_headings, anchors)]
    return Look([*words, address_terms(address), lists], [*signs, *chain.from_iterable(map(_bits, vectors[:4]))])


@lru_cache(maxsize=8192)
def _bits(vector: int) -> tuple[int, ...]:
    return tuple(vector >> bit & 1 for bit in range(len(cues().lists)))


def _of_name(
    name: list[bytes], address: Address, title: list[bytes], headings: list[list[bytes]], text: list[bytes]
) -> list[float]:
    """Where the person's name stands. On a homepage it is all of the title; on their other pages, only a part."""
    is_named = [any(word in heading for word in name) for heading in headings]
    last = "".join(steps_to(address)[-1:]).encode(errors="replace")
    places = [text.index(word) for word in name if word in text]
    return [
        len(name),
        sum(word in name for word in title) / (len(title) + 0.1),
        bool(title) and title[0] in name,
        is_named.index(True) if any(is_named) else 30,
        max((sum(word in name for word in heading) / (len(heading) + 0.1) for heading in headings[:3]), default=0),
        min(places, default=1000),
        max(map(text.count, name), default=0),
        any(word[:4] in last for word in name),
        any(word[:4] in address.site.encode() for word in name),
    ]


def _joined(parts: list[list[bytes]]) -> list[bytes]:
    return [word for part in parts for word in part]
