"""Finds a page's items, parses them as citations and groups them under their headings."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from pubwatch.citations import Citation
from pubwatch.citations.parser.bylines import correct_tags
from pubwatch.citations.parser.confidence import ConfidenceFeatures, log_odds
from pubwatch.citations.parser.fields import ItemContext, build_citations
from pubwatch.citations.parser.spans import FieldPosition, TaggedItem
from pubwatch.citations.parser.tagger import Tag, tag
from pubwatch.citations.parser.tokens import Tokens, tokenize
from pubwatch.inference.layers import Floats
from pubwatch.lists.completion import merge_embedded
from pubwatch.lists.items.cards import LABEL, follow_references, join_summaries
from pubwatch.lists.items.columns import follow_columns
from pubwatch.lists.items.entries import cut_footer, follow_entries
from pubwatch.lists.items.false_items import drop_fragments, drop_reason, drop_remark, drop_stray
from pubwatch.lists.items.habits import follow_names, follow_title_markup
from pubwatch.lists.items.headings import Heading, Stack, heading_stacks, item_headings, section_and_year
from pubwatch.lists.items.layout import Layout, compute_layout
from pubwatch.lists.items.numbering import follow_numbering
from pubwatch.lists.items.readings import LastReadings, headings_key
from pubwatch.lists.items.sections import find_sections, line_numbers, narrow_sections, write_excerpt
from pubwatch.lists.items.segmenter import ItemSpan, segment
from pubwatch.lists.items.siblings import split_siblings
from pubwatch.lists.items.titles import attach_titles, find_title_cards, retag_bare_title, retag_bylines
from pubwatch.lists.owner import find_owner
from pubwatch.lists.results import Block, Item, Reading
from pubwatch.page import Page, Run, read_page

MAX_ASIDE_LINK_LENGTH = 30
MAX_DOCUMENT_PASSES = 4
#: Items are compared with each other this many at a time, which bounds memory on long lists.
MAX_ITEMS_COMPARED = 300


@dataclass(frozen=True, slots=True)
class LocatedItems:
    """A page whose items are located but not yet parsed."""

    page: Page
    headings: list[Heading | None]  # for each line, the heading that it is
    spans: list[ItemSpan]
    above: list[Stack]  # for each line, the headings that it stands under


@dataclass(frozen=True, slots=True)
class SegmentedPage(LocatedItems):
    """The items that the segmenter located, with what it read and the tags that it gave."""

    tokens: Tokens
    layout: Layout
    tags: Floats | None


class ParsedItem(NamedTuple):
    item: Item
    features: ConfidenceFeatures | None  # None if its reading was recalled
    span: ItemSpan


def find_items(page: Page) -> tuple[Item, ...]:
    """Return the items of a page that is assumed to be a list, including the dropped ones."""
    return _find_document_items(page) if page.is_document else _find_all_items(page)


def _find_all_items(page: Page) -> tuple[Item, ...]:
    return complete_items(page, [parsed.item for parsed in parse_items(segment_page(page))] if page.lines else [])


def _find_document_items(page: Page) -> tuple[Item, ...]:
    """Parse the sections that may list publications, then only those that do.

    The networks read each line in the context of all others. The last pass therefore reads just what is stored.
    """
    owner, sections = find_owner(page), find_sections(page)
    items: tuple[Item, ...] = ()
    for _ in range(MAX_DOCUMENT_PASSES):
        if not (numbers := line_numbers(sections)):
            return ()
        excerpt = read_page(write_excerpt(page, owner, numbers), page.url)
        places = [numbers[0], *numbers] if owner else numbers
        items = tuple(_move_item(drop_remark(item), places) for item in _find_all_items(excerpt))
        if sections == (sections := narrow_sections(page, sections, items)):
            break
    return items


def _move_item(item: Item, places: Sequence[int]) -> Item:
    """Return an excerpt's item with the line numbers of the whole document."""
    lines = range(places[item.lines[0]], places[item.lines[-1]] + 1) if item.lines else item.lines
    return replace(item, lines=lines)


def find_blocks(page: Page) -> tuple[Block, ...]:
    return group_into_blocks(find_items(page))


def group_into_blocks(items: Sequence[Item]) -> tuple[Block, ...]:
    groups = groupby((item for item in items if not item.dropped), lambda item: item.heading)
    return tuple(Block(heading, tuple(item.citation for item in group)) for heading, group in groups)


def segment_page(page: Page) -> SegmentedPage:
    tokens, layout = tokenize(page.lines), compute_layout(page)
    spans, tags = segment(tokens, layout)
    if tags is not None:
        spans = list(split_siblings(spans, page.lines, tokens, tags))
        spans = follow_references(follow_numbering(spans, page.lines, layout, tokens, tags), page.lines)
        spans = attach_titles(join_summaries(spans, page.lines), page.lines, layout)
        spans = cut_footer(follow_entries(spans, page.lines, layout), page.lines)
    else:
        spans = find_title_cards(page.lines)
    found = locate_items(page, layout.headings, follow_columns(spans, page.lines))
    return SegmentedPage(page, found.headings, found.spans, found.above, tokens, layout, tags)


def locate_items(page: Page, headings: list[Heading | None], spans: list[ItemSpan]) -> LocatedItems:
    """Find the headings above each line. A line of an item is never one of them."""
    above = heading_stacks(headings, {number for span in spans for number in span.lines})
    firsts = [span.lines.start for span in spans]
    for first, stack in zip(firsts, list(item_headings(above, page.lines, firsts)), strict=True):
        above[first] = stack
    return LocatedItems(page, headings, spans, above)


def complete_items(page: Page, items: Sequence[Item]) -> tuple[Item, ...]:
    """Merge the page's embedded metadata into the items, and add the page's owner to those that omit the owner."""
    items = merge_embedded(page, items)
    owner = find_owner(page) if any(item.citation.omits_owner for item in items) else None
    return tuple(
        replace(item, citation=replace(item.citation, owner=owner)) if owner and item.citation.omits_owner else item
        for item in items
    )


def parse_items(
    found: SegmentedPage, last: LastReadings | None = None, *, only: Sequence[ItemSpan] | None = None
) -> list[ParsedItem]:
    """Parse the items, or `only` these. An item that is unchanged since the `last` scan keeps its reading."""
    if not (spans := found.spans if only is None else only):
        return []
    recalled = {span: last.recall(found.page, span, found.above[span.lines.start]) for span in spans} if last else {}
    tagged, parsed = _tag_items(found, {span for span in spans if not recalled.get(span)}), list[ParsedItem]()
    markups = _describe_markups(found)
    for reading, group in groupby(spans, recalled.get):
        if reading:
            item = make_item(reading, found.above[reading.span.lines.start])
            parsed.append(ParsedItem(item, None, reading.span))
        while not reading and (batch := list(islice(group, MAX_ITEMS_COMPARED))):
            above = parsed[-1].item.citation if parsed else Citation()
            items = list(islice(tagged, len(batch)))
            parsed += _parse_batch(found, batch, items, markups, above.authors or above.editors)
    return drop_doubtful(parsed)


def drop_doubtful(parsed: Sequence[ParsedItem]) -> list[ParsedItem]:
    items = drop_fragments([drop_stray(each.item, each.span.confidence) for each in parsed])
    return [ParsedItem(item, each.features, each.span) for each, item in zip(parsed, items, strict=True)]


def make_item(reading: Reading, headings: Stack, marks: tuple[FieldPosition, ...] = ()) -> Item:
    heading = headings[-1].text if headings else None
    return Item(reading.span.lines, reading.citation, marks, heading, reading.dropped, reading)


def _tag_items(found: SegmentedPage, wanted: Container[ItemSpan]) -> Iterator[TaggedItem]:
    """Tag the wanted items, and correct their tags by the habits of the items around them."""
    cited, is_wanted = [span.cited for span in found.spans], [span in wanted for span in found.spans]
    tagged = zip(found.spans, tag(found.tokens, cited, found.tags, is_wanted), strict=True)
    while batch := list(islice(tagged, MAX_ITEMS_COMPARED)):
        items = [TaggedItem(found.tokens, span.cited, probabilities) for span, probabilities in batch]
        alike = defaultdict(list)
        for (span, _), item in zip(batch, items, strict=True):
            if span.title_line not in span.cited and (label := LABEL.match(item.source)):
                item.retag(range(item.token_at(label.end())), Tag.OTHER)
            if span.is_bare_title:
                retag_bare_title(item, len(found.page.lines[span.title_line].text))
            retag_bylines(item, span, found.tokens)
            alike[found.page.lines[span.title_line].tags, found.layout.sections[span.title_line]].append(item)
        for group in alike.values():
            follow_title_markup(group)
        follow_names(items)
        yield from (item for (span, _), item in zip(batch, items, strict=True) if span in wanted)


def _describe_markups(found: SegmentedPage) -> dict[ItemSpan, tuple[float, float]]:
    """Return, for each item, how many of the lines in its title's markup are titles: as a share, and as a logarithm."""
    markups = found.layout.alike[[span.title_line for span in found.spans]].tolist()
    titles, lines = Counter(markups), np.bincount(found.layout.alike).tolist()
    described = {markup: (count / lines[markup], math.log(min(count, 10))) for markup, count in titles.items()}
    return {span: described[markup] for span, markup in zip(found.spans, markups, strict=True)}


def _parse_batch(
    found: SegmentedPage,
    spans: Sequence[ItemSpan],
    items: Sequence[TaggedItem],
    markups: Mapping[ItemSpan, tuple[float, float]],
    names_above: tuple[str, ...],
) -> Iterator[ParsedItem]:
    page, above, contexts = found.page, [found.above[span.lines.start] for span in spans], []
    for span, headings in zip(spans, above, strict=True):
        features = (log_odds(span.confidence, 0.99), *markups[span])
        contexts.append(ItemContext(page, _link_runs(page, span), *section_and_year(headings), features))
    correct_tags(items)
    for span, headings, parsed in zip(spans, above, build_citations(items, contexts, names_above), strict=True):
        dropped = drop_reason(parsed, headings)
        reading = Reading(span, headings_key(headings), parsed.citation, dropped, parsed.repeats_names)
        yield ParsedItem(make_item(reading, headings, parsed.marks), parsed.features, span)


def _link_runs(page: Page, span: ItemSpan) -> list[Run]:
    """Return the runs that may hold the item's links. Long links in an abstract are skipped: they cite other works."""
    lines = page.lines
    return [
        run
        for number in span.lines
        for run in lines[number].runs
        if len(run.text) < MAX_ASIDE_LINK_LENGTH or number in span.cited or number == span.title_line
    ]
