"""A tagged item made into a `Citation`."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from pubwatch.citations.citation import Citation
from pubwatch.citations.identifiers import find_arxiv, find_doi
from pubwatch.citations.parser.authors import Authors, take_authors, take_editors
from pubwatch.citations.parser.confidence import Signs, log_odds
from pubwatch.citations.parser.kinds import Said, status_of, type_of
from pubwatch.citations.parser.links import Links, sort_links
from pubwatch.citations.parser.numbers import take_pages, take_volume, take_year
from pubwatch.citations.parser.spans import Mark, Tagged
from pubwatch.citations.parser.tagger import Tag
from pubwatch.page import ICON, Page, Run
from pubwatch.text import words

# Plain integers, which index a list several times faster.
TITLE_START, TITLE, VENUE_START, VENUE = map(int, (Tag.TITLE_START, Tag.TITLE, Tag.VENUE_START, Tag.VENUE))
YEAR, PUBLISHER = int(Tag.YEAR), int(Tag.PUBLISHER)
CLOSING_QUOTE = re.compile(r'[,.?!)]*[”"],?')
ABBREVIATED = re.compile(r"\. ?\w{1,6}$")  # "J. Chem. Phys" has lost its last full stop
PREPRINT_SERVER = re.compile(r"\b[A-Za-z]*[rR][xX]iv\b(?![./])")
#: How much likelier than none a venue must be, in log-odds. A doubtful venue is worth more than a missing one.
LEAST_VENUE = -1.5


class Context(NamedTuple):
    """What a page adds to the text of an item."""

    page: Page
    runs: Sequence[Run]
    section: str | None
    year: int | None  # of the heading
    signs: tuple[float, ...]  # that it is an item, going by the page around it


class Reading(NamedTuple):
    citation: Citation
    marks: tuple[Mark, ...]
    said: Said
    signs: Signs


def read_citation(item: Tagged, context: Context | None = None) -> Reading:
    """An item on a page is known to print a title. A reference on its own may have none."""
    span, odds, share = item.likeliest(TITLE_START, TITLE)
    span = _without_remark(item, _within_quotes(item, span))
    title = item.phrase(span) if context or odds > 0 else ""
    if title:
        item.claim("title", span)
    authors = take_authors(item)
    rest = item.unclaimed()
    printed_year, month, year_sureness = take_year(item)
    pages, article_number = take_pages(item)
    venue, editors = _take_venue(item), take_editors(item)
    if editors and not authors.names and item.spans[-1][1].stop <= span.start:  # an edited book, named by its editors
        authors, editors = Authors(editors, sureness=0.7), ()
    (volume, issue), publisher = take_volume(item), _take_publisher(item)
    if not venue and not publisher and (server := PREPRINT_SERVER.search(rest)):
        venue = server[0]
    weakest = item.weakest(TITLE_START, span)
    year = printed_year or (context.year if context else None)
    of_fields = (
        *map(log_odds, (share, authors.sureness, year_sureness, weakest)),
        *map(bool, (title, authors.names, printed_year, venue, item.seam(span.start) + item.seam(span.stop))),
        math.log1p(len(authors.names)),
    )
    of_item = (math.log(min(len(title) or 1, 60)), *map(bool, (authors.names, year, venue or publisher, pages)))
    signs = Signs(of_fields, (*context.signs, *of_item, of_fields[0]) if context else None)
    section = context.section if context else None
    said = Said(venue, publisher, bool(editors), volume, bool(issue or article_number), pages, rest, section or "")
    kind = type_of(said)
    links = sort_links(context.runs, title, context.page.resolve) if context else Links()
    citation = Citation(
        title=title or None,
        authors=authors.names,
        et_al=authors.et_al,
        omits_owner=context is not None and (authors.are_coauthors or not authors.names),
        editors=editors,
        year=year,
        month=month,
        venue=venue or (publisher if kind != "thesis" else None),
        volume=volume,
        issue=issue,
        pages=pages,
        article_number=article_number,
        publisher=publisher,
        type=kind,
        status=status_of(said, kind),
        doi=find_doi(rest, links.own),
        arxiv=find_arxiv(rest, links.own),
        pdf_url=links.full_text,
        url=links.landing_page,
        links=links.others,
        section=section,
        text=item.source.replace(ICON, "").strip(),
        confidence=signs.confidence(),
        source=context.page.url if context else None,
    )
    return Reading(citation, item.marks(), said, signs)


def _within_quotes(item: Tagged, span: range) -> range:
    """A title that opens with a quotation mark ends where that closes next to a comma or a full stop."""
    if span and item.gap(span.start).endswith(("“", '"')) and not CLOSING_QUOTE.match(item.gap(span.stop)):
        closed = (at for at in span[3:] if CLOSING_QUOTE.fullmatch(item.gap(at).rstrip(" (")) and "," in item.gap(at))
        return range(span.start, next(closed, span.stop))
    return span


def _without_remark(item: Tagged, span: range) -> range:
    """A title does not end in "(abstract)" or "[PDF]", nor in the "with" that leads on to its authors."""
    if len(span) > 2:
        last, is_bracketed = item.word(span[-1]), item.gap(span[-1]).endswith(("(", "["))
        if last == "with" or (is_bracketed and words.kinds_in("link", last) & {"abstract", "fulltext", "bibtex"}):
            return span[:-1]
    return span


def _take_venue(item: Tagged) -> str | None:
    span, odds, _ = item.likeliest(VENUE_START, VENUE, YEAR)
    while len(span) > 1 and item.best[span[-1]] == YEAR:
        span = span[:-1]
    if odds < LEAST_VENUE or not any(map(str.isalpha, venue := item.phrase(span))):
        return None
    item.claim("venue", span)
    return venue + "." if item.gap(span.stop).startswith(".") and ABBREVIATED.search(venue) else venue


def _take_publisher(item: Tagged) -> str | None:
    if not (stretches := item.stretches(PUBLISHER)):
        return None
    item.claim("publisher", span := max(stretches, key=len))
    publisher = item.phrase(span).rpartition(": ")[2]  # without its place
    is_link_text = "fulltext" in words.kinds_in("link", publisher)
    return publisher if sum(map(str.isalpha, publisher)) > 1 and not is_link_text else None
