"""A tagged item made into a `Citation`."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from pubwatch import words
from pubwatch.citations.authors import take_authors
from pubwatch.citations.identifiers import find_arxiv, find_doi
from pubwatch.citations.links import read_links
from pubwatch.citations.record import Citation, Status
from pubwatch.citations.spans import Tagged
from pubwatch.citations.tagger import Tag
from pubwatch.citations.tokens import YEAR
from pubwatch.page import Run

#: "117-60", "S1 – S16", "e12--e19".
PAGE_RANGE = re.compile(r"((?<![a-z])[A-Za-z]?\d+(?::\d+)?) ?[-‐‑‒–—−~〜～－]+ ?([A-Za-z]?\d+(?::\d+)?)")
ABBREVIATED = re.compile(r"\. ?\w{1,6}$")  # "J. Chem. Phys" has lost its last full stop


def read_citation(
    item: Tagged, runs: Sequence[Run] = (), resolve: Callable[[str], str | None] = str, *, has_title: bool = False
) -> Citation:
    """`runs` hold the item's links. `has_title` says that the item is known to print a title."""
    title_span = item.take(Tag.TITLE_START, [Tag.TITLE], required=has_title)
    title = item.phrase(title_span) if title_span else ""
    authors = take_authors(item)
    rest = "".join(piece if free else " " for piece, free in zip(item.pieces, item.free.tolist(), strict=True))
    year, pages = _year(item), _pages(item)
    links = read_links(runs, title, resolve)
    own = [link for link in links if link.kind in (None, "fulltext", "publisher")]
    urls = [link.url for link in sorted(own, key=lambda link: not link.on_title)]
    return Citation(
        title=title or None,
        authors=authors,
        year=year,
        venue=_venue(item),
        pages=pages,
        pdf_url=next((link.url for link in links if link.kind == "fulltext"), None),
        doi=find_doi(rest, urls),
        arxiv=find_arxiv(rest, urls),
        url=next((link.url for link in own if link.kind != "fulltext" and (link.on_title or link.kind)), None),
        status=_status(rest),
        text=item.text(range(len(item.pieces))),
    )


def _year(item: Tagged) -> int | None:
    """The likeliest year. One that is part of the venue's name or of a date will do where there is no other."""
    best, year = 0.15, None
    for at, piece in enumerate(item.pieces):
        if item.free[at] and (digits := piece.strip()).isdecimal() and len(digits) in (2, 4):
            chances, number = item.chances[at], int(digits)
            chance = chances[Tag.YEAR]
            if len(digits) == 2:
                chance, number = chance / 3, number + (2000 if number < 50 else 1900)
            else:
                chance += 0.25 * (chances[Tag.VENUE] + chances[Tag.VENUE_START] + chances[Tag.DATE])
            if chance > best and YEAR.fullmatch(str(number)):
                best, year = chance * 1.1, number
    return year


def _pages(item: Tagged) -> str | None:
    for span in item.stretches(Tag.PAGES):
        if found := PAGE_RANGE.search(unicodedata.normalize("NFKC", item.text(span))):
            return f"{found[1]}-{found[2]}"
    return None


def _venue(item: Tagged) -> str | None:
    span = item.take(Tag.VENUE_START, [Tag.VENUE, Tag.YEAR])
    if span is None:
        return None
    venue = item.phrase(span)
    return (
        venue + "." if ABBREVIATED.search(venue) and item.pieces[span.stop : span.stop + 1] == ["."] else venue or None
    )


def _status(rest: str) -> Status | None:
    kinds = {kind for *_, found in words.matches("status", rest) for kind in found}
    return "to_appear" if "to_appear" in kinds else "submitted" if "submitted" in kinds else None
