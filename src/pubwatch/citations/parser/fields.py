"""Builds a `Citation` from each tagged item.

Each step runs on all the items before the next begins. Its code then stays in the processor's caches, which saves a
quarter of the time.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pubwatch.citations.citation import Citation, Type
from pubwatch.citations.identifiers import PREPRINT_DOI, find_arxiv, find_doi
from pubwatch.citations.parser.authors import Contributors, take_contributors
from pubwatch.citations.parser.confidence import ConfidenceFeatures, log_odds, plausibility
from pubwatch.citations.parser.editions import take_edition
from pubwatch.citations.parser.kinds import PublicationDetails, infer_status, infer_type
from pubwatch.citations.parser.links import ItemLinks, classify_links
from pubwatch.citations.parser.locators import (
    Locator,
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
    #: Dashes or "Idem" stand for its authors, so it depends on the item above.
    repeats_names: bool


class _Title(NamedTuple):
    text: str  # as printed
    cleaned: str
    span: range
    share: float  # the span's probability among all spans


class _Fields(NamedTuple):
    """What has been taken from an item's tokens."""

    title: _Title
    edition: str | None
    people: Contributors
    rest: str  # the text without the title and the people
    date: tuple[int | None, int | None, float]  # as `take_year` gives it
    locator: Locator
    venue: str | None
    publisher: str | None


def build_citations(
    items: Sequence[TaggedItem], contexts: Sequence[ItemContext | None], names_above: tuple[str, ...] = ()
) -> list[ParsedCitation]:
    """Build the citations of consecutive items. `names_above` are the authors of the item before the first.

    An item on a page (with a context) always has a title, but a lone reference may have none.
    """
    fields = _take_fields(items, contexts, names_above)
    links = list(map(_read_links, fields, contexts))
    dois = [find_doi(taken.rest, linked.own) for taken, linked in zip(fields, links, strict=True)]
    arxivs = [find_arxiv(taken.rest, linked.own) for taken, linked in zip(fields, links, strict=True)]
    details = list(map(_collect_details, items, contexts, fields, dois, arxivs))
    kinds = list(map(_infer_kind, fields, details))
    features = list(map(_describe_confidence, items, contexts, fields, arxivs))
    confidences = list(map(ConfidenceFeatures.confidence, features))
    citations = list(map(_assemble, items, contexts, fields, links, dois, arxivs, details, kinds, confidences))
    marks, repeats = list(map(TaggedItem.marks, items)), [taken.people.repeats_names for taken in fields]
    return list(map(ParsedCitation, citations, marks, details, features, repeats))


def _take_fields(
    items: Sequence[TaggedItem], contexts: Sequence[ItemContext | None], names_above: tuple[str, ...]
) -> list[_Fields]:
    """The order matters: each step claims tokens, which the later ones cannot use."""
    legal = list(map(take_legal, items))
    titles = list(map(_take_title, items, contexts, legal))
    editions = list(map(take_edition, items))
    people = list(_take_people(items, titles, names_above))
    rests = list(map(TaggedItem.unclaimed, items))
    for item in items:
        reserve_identifiers(item)
    locators = [found or take_locator(item) for item, found in zip(items, legal, strict=True)]
    dates = list(map(take_year, items))
    locators = list(map(complete_pages, items, locators))
    venues = [locator.journal or take_venue(item) for item, locator in zip(items, locators, strict=True)]
    locators = list(map(complete_volume, items, locators, [year for year, _, _ in dates]))
    publishers = list(map(take_publisher, items))
    venues = list(map(_venue_or_server, venues, publishers, rests))
    return list(map(_Fields, titles, editions, people, rests, dates, locators, venues, publishers))


def _take_title(item: TaggedItem, context: ItemContext | None, legal: Locator | None) -> _Title:
    span, odds, share = item.likeliest_span(Tag.TITLE_START, Tag.TITLE)
    span = repair_title(item, words_before_legal(item, span) if legal and odds <= 0 else span)
    text = item.phrase(span) if context or legal or odds > 0 else ""
    if text:
        item.claim("title", span)
    return _Title(text, clean_title(text), span, share)


def _take_people(
    items: Sequence[TaggedItem], titles: Sequence[_Title], names_above: tuple[str, ...]
) -> Iterator[Contributors]:
    for item, title in zip(items, titles, strict=True):
        yield (people := take_contributors(item, title.span, names_above))
        names_above = people.authors.names or people.editors


def _venue_or_server(venue: str | None, publisher: str | None, rest: str) -> str | None:
    return venue if venue or publisher else find_server(rest)


def _read_links(fields: _Fields, context: ItemContext | None) -> ItemLinks:
    return classify_links(context.runs, fields.title.text, context.page.resolve) if context else ItemLinks()


def _choose_year(fields: _Fields, context: ItemContext | None) -> int | None:
    printed, of_heading = fields.date[0], context.year if context else None
    return printed if printed and (printed >= MIN_USUAL_YEAR or not of_heading) else of_heading


def _collect_details(
    item: TaggedItem, context: ItemContext | None, fields: _Fields, doi: str | None, arxiv: str | None
) -> PublicationDetails:
    locator, people = fields.locator, fields.people
    return PublicationDetails(
        fields.venue,
        fields.publisher,
        has_editors=bool(people.editors) and not people.is_edited_book,
        volume=locator.volume,
        has_number=bool(locator.issue or locator.article_number),
        pages=locator.pages,
        rest=fields.rest,
        heading=(context.section or "") if context else "",
        has_article_number=bool(locator.article_number),
        is_within=is_within(item),
        has_place=Tag.PLACE in item.best,
        has_doi=bool(doi and not PREPRINT_DOI.match(doi)),
        has_arxiv=bool(arxiv),
    )


def _infer_kind(fields: _Fields, details: PublicationDetails) -> Type | None:
    kind = infer_type(details)
    return "book" if fields.people.is_edited_book and kind in (None, "chapter") else kind


def _describe_confidence(
    item: TaggedItem, context: ItemContext | None, fields: _Fields, arxiv: str | None
) -> ConfidenceFeatures:
    (title, cleaned, span, share), authors = fields.title, fields.people.authors
    (printed_year, _, year_confidence), year = fields.date, _choose_year(fields, context)
    has_rough_edge = item.boundary_penalty(span.start) + item.boundary_penalty(span.stop)
    field_features = (
        *map(log_odds, (share, authors.confidence, year_confidence, item.min_probability(Tag.TITLE_START, span))),
        *map(bool, (title, authors.names, printed_year, fields.venue, has_rough_edge)),
        math.log1p(len(authors.names)),
    )
    present = (authors.names, year, fields.venue or fields.publisher, fields.locator.pages)
    item_features = (math.log(min(len(title) or 1, 60)), *map(bool, present))
    return ConfidenceFeatures(
        field_features,
        (*context.features, *item_features, field_features[0]) if context else None,
        plausibility(cleaned, authors.names, year, arxiv or "", context.year if context else None),
    )


def _assemble(
    item: TaggedItem,
    context: ItemContext | None,
    fields: _Fields,
    links: ItemLinks,
    doi: str | None,
    arxiv: str | None,
    details: PublicationDetails,
    kind: Type | None,
    confidence: float,
) -> Citation:
    title, edition, people, _, (_, month, _), locator, venue, publisher = fields
    if kind == "book" and venue and is_series(venue, publisher):
        venue = publisher
    return Citation(
        title=title.cleaned or None,
        authors=people.authors.names,
        et_al=people.authors.et_al,
        omits_owner=context is not None and people.omits_owner,
        editors=people.editors,
        translators=people.translators,
        year=_choose_year(fields, context),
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
        section=context.section if context else None,
        text=item.source.replace(ICON, "").strip(),
        confidence=confidence,
        source=context.page.url if context else None,
    )
