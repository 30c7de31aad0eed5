"""Builds a `Citation` from a tagged item."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pubwatch.citations.citation import Citation
from pubwatch.citations.identifiers import PREPRINT_DOI, find_arxiv, find_doi
from pubwatch.citations.parser.authors import take_contributors
from pubwatch.citations.parser.confidence import ConfidenceFeatures, log_odds, plausibility
from pubwatch.citations.parser.editions import take_edition
from pubwatch.citations.parser.kinds import PublicationDetails, infer_status, infer_type
from pubwatch.citations.parser.links import ItemLinks, classify_links
from pubwatch.citations.parser.locators import (
    complete_pages,
    complete_volume,
    reserve_identifiers,
    take_legal,
    take_locator,
)
from pubwatch.citations.parser.numbers import MIN_USUAL_YEAR, take_year
from pubwatch.citations.parser.spans import FieldPosition, TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.titles import repair_title, words_before_legal
from pubwatch.citations.parser.venues import find_server, is_series, is_within, take_publisher, take_venue
from pubwatch.page import ICON, Page, Run
from pubwatch.text.markup import clean_title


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
    legal = take_legal(item)
    span, odds, share = item.likeliest_span(Tag.TITLE_START, Tag.TITLE)
    span = repair_title(item, words_before_legal(item, span) if legal and odds <= 0 else span)
    title = item.phrase(span) if context or legal or odds > 0 else ""
    if title:
        item.claim("title", span)
    edition = take_edition(item)
    people = take_contributors(item, span)
    authors, rest = people.authors, item.unclaimed()
    reserve_identifiers(item)
    locator = legal or take_locator(item)
    printed_year, month, year_confidence = take_year(item)
    locator = complete_pages(item, locator)
    venue = locator.journal or take_venue(item)
    locator, publisher = complete_volume(item, locator, printed_year), take_publisher(item)
    if not venue and not publisher:
        venue = find_server(rest)
    min_probability = item.min_probability(Tag.TITLE_START, span)
    heading_year = context.year if context else None
    year = printed_year if printed_year and (printed_year >= MIN_USUAL_YEAR or not heading_year) else heading_year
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
    present = (authors.names, year, venue or publisher, locator.pages)
    item_features = (math.log(min(len(title) or 1, 60)), *map(bool, present))
    section = context.section if context else None
    links = classify_links(context.runs, title, context.page.resolve) if context else ItemLinks()
    doi, arxiv = find_doi(rest, links.own), find_arxiv(rest, links.own)
    details = PublicationDetails(
        venue,
        publisher,
        has_editors=bool(people.editors) and not people.is_edited_book,
        volume=locator.volume,
        has_number=bool(locator.issue or locator.article_number),
        pages=locator.pages,
        rest=rest,
        heading=section or "",
        has_article_number=bool(locator.article_number),
        is_within=is_within(item),
        has_place=Tag.PLACE in item.best,
        has_doi=bool(doi and not PREPRINT_DOI.match(doi)),
        has_arxiv=bool(arxiv),
    )
    kind = infer_type(details)
    if people.is_edited_book and kind in (None, "chapter"):
        kind = "book"
    if kind == "book" and venue and is_series(venue, publisher):
        venue = publisher
    title = clean_title(title)
    features = ConfidenceFeatures(
        field_features,
        (*context.features, *item_features, field_features[0]) if context else None,
        plausibility(title, authors.names, year, arxiv or "", heading_year),
    )
    citation = Citation(
        title=title or None,
        authors=authors.names,
        et_al=authors.et_al,
        omits_owner=context is not None and people.omits_owner,
        editors=people.editors,
        translators=people.translators,
        year=year,
        month=month,
        venue=venue or (publisher if kind != "thesis" else None),
        volume=locator.volume,
        issue=locator.issue,
        pages=locator.pages,
        article_number=locator.article_number,
        edition=edition,
        publisher=publisher,
        type=kind,
        status=infer_status(details, kind),
        doi=doi,
        arxiv=arxiv,
        pdf_url=links.full_text,
        url=links.landing_page,
        links=links.others,
        section=section,
        text=item.source.replace(ICON, "").strip(),
        confidence=features.confidence(),
        source=context.page.url if context else None,
    )
    return ParsedCitation(citation, item.marks(), details, features)
