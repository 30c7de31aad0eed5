"""Builds a `Citation` from a tagged item."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from pubwatch.citations.citation import Citation
from pubwatch.citations.identifiers import find_arxiv, find_doi
from pubwatch.citations.parser.authors import Authors, take_authors, take_editors
from pubwatch.citations.parser.confidence import ConfidenceFeatures, log_odds
from pubwatch.citations.parser.kinds import PublicationDetails, infer_status, infer_type
from pubwatch.citations.parser.links import ItemLinks, classify_links
from pubwatch.citations.parser.numbers import take_pages, take_volume, take_year
from pubwatch.citations.parser.spans import FieldPosition, TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.page import ICON, Page, Run
from pubwatch.text import words
from pubwatch.text.markup import clean_title

CLOSING_QUOTE = re.compile(r'[,.?!)]*[”"],?')
ABBREVIATED = re.compile(r"\. ?\w{1,6}$")  # "J. Chem. Phys" has lost its last full stop
PREPRINT_SERVER = re.compile(r"\b[A-Za-z]*[rR][xX]iv\b(?![./])")
#: The lowest log-odds at which a venue is kept. It is negative because a doubtful venue is better than none.
MIN_VENUE_LOG_ODDS = -1.5


class ItemContext(NamedTuple):
    """What a page adds to the text of an item."""

    page: Page
    runs: Sequence[Run]
    section: str | None
    year: int | None  # of the heading
    features: tuple[float, ...]  # evidence from the surrounding page that this is an item


class ParsedCitation(NamedTuple):
    citation: Citation
    marks: tuple[FieldPosition, ...]
    details: PublicationDetails
    features: ConfidenceFeatures


def build_citation(item: TaggedItem, context: ItemContext | None = None) -> ParsedCitation:
    """Build a citation. An item on a page (with a `context`) always has a title, but a lone reference may have none."""
    span, odds, share = item.likeliest_span(Tag.TITLE_START, Tag.TITLE)
    span = _trim_remark(item, _trim_to_quotes(item, span))
    title = item.phrase(span) if context or odds > 0 else ""
    if title:
        item.claim("title", span)
    authors = take_authors(item)
    rest = item.unclaimed()
    printed_year, month, year_confidence = take_year(item)
    pages, article_number = take_pages(item)
    venue, editors = _take_venue(item), take_editors(item)
    if editors and not authors.names and item.spans[-1][1].stop <= span.start:  # an edited book, named by its editors
        authors, editors = Authors(editors, confidence=0.7), ()
    (volume, issue), publisher = take_volume(item), _take_publisher(item)
    if not venue and not publisher and (server := PREPRINT_SERVER.search(rest)):
        venue = server[0]
    min_probability = item.min_probability(Tag.TITLE_START, span)
    year = printed_year or (context.year if context else None)
    field_features = (
        *map(log_odds, (share, authors.confidence, year_confidence, min_probability)),
        *map(
            bool,
            (
                title,
                authors.names,
                printed_year,
                venue,
                item.boundary_penalty(span.start) + item.boundary_penalty(span.stop),
            ),
        ),
        math.log1p(len(authors.names)),
    )
    item_features = (math.log(min(len(title) or 1, 60)), *map(bool, (authors.names, year, venue or publisher, pages)))
    features = ConfidenceFeatures(
        field_features, (*context.features, *item_features, field_features[0]) if context else None
    )
    section = context.section if context else None
    details = PublicationDetails(
        venue, publisher, bool(editors), volume, bool(issue or article_number), pages, rest, section or ""
    )
    kind = infer_type(details)
    links = classify_links(context.runs, title, context.page.resolve) if context else ItemLinks()
    citation = Citation(
        title=clean_title(title) or None,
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
        status=infer_status(details, kind),
        doi=find_doi(rest, links.own),
        arxiv=find_arxiv(rest, links.own),
        pdf_url=links.full_text,
        url=links.landing_page,
        links=links.others,
        section=section,
        text=item.source.replace(ICON, "").strip(),
        confidence=features.confidence(),
        source=context.page.url if context else None,
    )
    return ParsedCitation(citation, item.marks(), details, features)


def _trim_to_quotes(item: TaggedItem, span: range) -> range:
    """If the title opens with a quotation mark, end it at the closing mark that stands next to a comma."""
    if span and item.gap(span.start).endswith(("“", '"')) and not CLOSING_QUOTE.match(item.gap(span.stop)):
        closed = (at for at in span[3:] if CLOSING_QUOTE.fullmatch(item.gap(at).rstrip(" (")) and "," in item.gap(at))
        return range(span.start, next(closed, span.stop))
    return span


def _trim_remark(item: TaggedItem, span: range) -> range:
    """Drop a final "(abstract)" or "[PDF]" from the title, or a final "with" that introduces the authors."""
    if len(span) > 2:
        last, is_bracketed = item.word(span[-1]), item.gap(span[-1]).endswith(("(", "["))
        if last == "with" or (is_bracketed and words.find_kinds("link", last) & {"abstract", "fulltext", "bibtex"}):
            return span[:-1]
    return span


def _take_venue(item: TaggedItem) -> str | None:
    span, odds, _ = item.likeliest_span(Tag.VENUE_START, Tag.VENUE, Tag.YEAR)
    while len(span) > 1 and item.best[span[-1]] == Tag.YEAR:
        span = span[:-1]
    if odds < MIN_VENUE_LOG_ODDS or not any(map(str.isalpha, venue := item.phrase(span))):
        return None
    item.claim("venue", span)
    return venue + "." if item.gap(span.stop).startswith(".") and ABBREVIATED.search(venue) else venue


def _take_publisher(item: TaggedItem) -> str | None:
    if not (runs_of := item.runs_of(Tag.PUBLISHER)):
        return None
    item.claim("publisher", span := max(runs_of, key=len))
    publisher = item.phrase(span).rpartition(": ")[2]  # without its place
    is_link_text = "fulltext" in words.find_kinds("link", publisher)
    return publisher if sum(map(str.isalpha, publisher)) > 1 and not is_link_text else None
