"""A tagged item made into a `Citation`."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import cast

from pubwatch import models, words
from pubwatch.citations.authors import Authors, take_authors, take_editors
from pubwatch.citations.identifiers import find_arxiv, find_doi
from pubwatch.citations.kinds import status_of, type_of
from pubwatch.citations.links import read_links
from pubwatch.citations.numbers import take_pages, take_volume, take_year
from pubwatch.citations.record import Citation, LinkKind, Resource
from pubwatch.citations.spans import Mark, Tagged
from pubwatch.citations.tagger import Tag
from pubwatch.page import Run

ABBREVIATED = re.compile(r"\. ?\w{1,6}$")  # "J. Chem. Phys" has lost its last full stop
PREPRINT_SERVER = re.compile(r"(?i)\b[a-z]*rxiv\b(?![./])")
#: How much likelier than none a venue must be, in log-odds. A doubtful venue is worth more than a missing one.
LEAST_VENUE = -1.5


@dataclass(frozen=True, slots=True)
class Context:
    """What a page adds to the text of an item."""

    runs: Sequence[Run]
    resolve: Callable[[str], str | None]
    section: str | None
    year: int | None  # of the heading


@dataclass(frozen=True, slots=True)
class Reading:
    citation: Citation
    marks: tuple[Mark, ...]
    rest: str  # the text without the title and the authors
    signs: tuple[float, ...]  # what the citation's confidence is worked out from


def read_citation(item: Tagged, context: Context | None = None) -> Reading:
    """An item on a page is known to print a title. A reference on its own may have none."""
    span, odds, share = item.likeliest(Tag.TITLE_START, Tag.TITLE)
    title = item.phrase(span) if context or odds > 0 else ""
    if title:
        item.claim("title", span)
    authors = take_authors(item)
    rest = "".join([piece if free else " " for piece, free in zip(item.pieces, item.free.tolist(), strict=True)])
    year, month, year_sureness = take_year(item)
    pages, article_number = take_pages(item)
    venue, editors = _take_venue(item), take_editors(item)
    if editors and not authors.names and item.spans[-1][1].stop <= span.start:  # an edited book, named by its editors
        authors, editors = Authors(editors, sureness=0.7), ()
    volume, issue = take_volume(item)
    citation = Citation(
        title=title or None,
        authors=authors.names,
        et_al=authors.et_al,
        omits_owner=context is not None and (authors.are_coauthors or not authors.names),
        editors=editors,
        year=year or (context.year if context else None),
        month=month,
        venue=venue,
        volume=volume,
        issue=issue,
        pages=pages,
        article_number=article_number,
        publisher=_take_publisher(item),
        section=context.section if context else None,
        text=item.text(range(len(item.pieces))),
    )
    citation = _classified(_linked(citation, rest, context), rest)
    signs = (
        *(_log_odds(chance) for chance in (share, authors.sureness, year_sureness)),
        _log_odds(float(item.chances[span.start : span.stop, Tag.TITLE_START : Tag.TITLE + 1].sum(axis=1).min())),
        *(float(bool(value)) for value in (title, authors.names, year, venue)),
        math.log1p(len(authors.names)),
        float(item.seams[span.start] + item.seams[span.stop] > 0),
    )
    return Reading(
        replace(citation, confidence=round(models.chance("confidence", "fields", signs), 3)), item.marks(), rest, signs
    )


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 0.01), 0.995)
    return math.log(chance / (1 - chance))


def _take_venue(item: Tagged) -> str | None:
    span, odds, _ = item.likeliest(Tag.VENUE_START, Tag.VENUE, also=Tag.YEAR)
    while len(span) > 1 and (item.best[span[-1]] == Tag.YEAR or item.piece(span[-1]) in ",.('’"):
        span = span[:-1]
    venue = item.phrase(span)
    if odds < LEAST_VENUE or not any(map(str.isalpha, venue)):
        return None
    item.claim("venue", span)
    return venue + "." if ABBREVIATED.search(venue) and item.piece(span.stop) == "." else venue


def _take_publisher(item: Tagged) -> str | None:
    if not (stretches := item.stretches(Tag.PUBLISHER)):
        return None
    item.claim("publisher", span := max(stretches, key=len))
    publisher = item.phrase(span)
    return (
        publisher
        if sum(map(str.isalpha, publisher)) > 1 and not words.kinds_in("link", publisher) & {"fulltext"}
        else None
    )


def _linked(citation: Citation, rest: str, context: Context | None) -> Citation:
    links = read_links(context.runs, citation.title or "", context.resolve) if context else []
    own = [link for link in links if link.kind in (None, "fulltext", "publisher")]
    urls = [link.url for link in sorted(own, key=lambda link: not link.on_title)]
    others = (link for link in links if link.kind not in (None, "fulltext", "abstract"))
    return replace(
        citation,
        pdf_url=next((link.url for link in links if link.kind == "fulltext"), None),
        doi=find_doi(rest, urls),
        arxiv=find_arxiv(rest, urls),
        url=next((link.url for link in own if link.kind != "fulltext" and (link.on_title or link.kind)), None),
        links=tuple(dict.fromkeys(Resource(cast("LinkKind", link.kind), link.url) for link in others)),
    )


def _classified(citation: Citation, rest: str) -> Citation:
    if not citation.venue and not citation.publisher and (server := PREPRINT_SERVER.search(rest)):
        citation = replace(citation, venue=server[0])
    citation = replace(citation, type=type_of(citation, rest, citation.section or ""))
    venue = citation.venue or (citation.publisher if citation.type != "thesis" else None)
    return replace(citation, venue=venue, status=status_of(citation, rest, citation.section or ""))
