"""Finds a page's items, parses them as citations and groups them under their headings."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from pubwatch.citations.parser.bylines import correct_tags
from pubwatch.citations.parser.confidence import ConfidenceFeatures, log_odds
from pubwatch.citations.parser.fields import ItemContext, build_citation
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag, tag
from pubwatch.citations.parser.tokens import Tokens, tokenize
from pubwatch.inference.layers import Floats
from pubwatch.lists.completion import merge_embedded
from pubwatch.lists.items.cards import LABEL, follow_references, join_summaries
from pubwatch.lists.items.columns import follow_columns
from pubwatch.lists.items.entries import cut_footer, follow_entries
from pubwatch.lists.items.false_items import drop_fragments, drop_reason, drop_remark, drop_stray
from pubwatch.lists.items.habits import follow_names, follow_title_markup
from pubwatch.lists.items.headings import Stack, heading_stacks, item_headings
from pubwatch.lists.items.layout import Layout, compute_layout
from pubwatch.lists.items.numbering import follow_numbering
from pubwatch.lists.items.sections import find_sections, line_numbers, narrow_sections, write_excerpt
from pubwatch.lists.items.segmenter import ItemSpan, segment
from pubwatch.lists.items.siblings import split_siblings
from pubwatch.lists.items.titles import attach_titles, find_title_cards, retag_bare_title, retag_bylines
from pubwatch.lists.owner import find_owner
from pubwatch.lists.results import Block, Item
from pubwatch.page import Page, Run, read_page

MAX_ASIDE_LINK_LENGTH = 30
MAX_DOCUMENT_PASSES = 4
#: Items are compared with each other this many at a time, which bounds memory on long lists.
MAX_ITEMS_COMPARED = 300


@dataclass(frozen=True, slots=True)
class SegmentedPage:
    """A page whose items are located but not yet parsed."""

    page: Page
    tokens: Tokens
    layout: Layout
    spans: list[ItemSpan]
    tags: Floats | None
    above: list[Stack]  # for each line, the headings that it stands under


class ParsedItem(NamedTuple):
    item: Item
    features: ConfidenceFeatures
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
    spans = follow_columns(spans, page.lines)
    above, firsts = (
        heading_stacks(layout.headings, {n for s in spans for n in s.lines}),
        [span.lines[0] for span in spans],
    )
    for first, headings in zip(firsts, list(item_headings(above, page.lines, firsts)), strict=True):
        above[first] = headings
    return SegmentedPage(page, tokens, layout, spans, tags, above)


def complete_items(page: Page, items: Sequence[Item]) -> tuple[Item, ...]:
    """Merge the page's embedded metadata into the items, and add the page's owner to those that omit the owner."""
    items = merge_embedded(page, items)
    owner = find_owner(page) if any(item.citation.omits_owner for item in items) else None
    return tuple(
        replace(item, citation=replace(item.citation, owner=owner)) if owner and item.citation.omits_owner else item
        for item in items
    )


def parse_items(found: SegmentedPage) -> list[ParsedItem]:
    parsed = list(_build_items(found))
    items = drop_fragments([drop_stray(each.item, each.span.confidence) for each in parsed])
    return [each._replace(item=item) for each, item in zip(parsed, items, strict=True)]


def _tag_items(found: SegmentedPage) -> Iterator[TaggedItem]:
    """Tag each item, and correct its tags by its own punctuation and by the habits of the items around it."""
    tagged = zip(found.spans, tag(found.tokens, [span.cited for span in found.spans], found.tags), strict=True)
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
        for item in items:
            correct_tags(item)
            yield item


def _build_items(found: SegmentedPage) -> Iterator[ParsedItem]:
    spans, markups = found.spans, found.layout.alike[[span.title_line for span in found.spans]].tolist()
    titles, lines = Counter(markups), np.bincount(found.layout.alike).tolist()  # how many of each markup there are
    names_above: tuple[str, ...] = ()
    for span, markup, item in zip(spans, markups, _tag_items(found), strict=True):
        headings = found.above[span.lines[0]]
        context = ItemContext(
            found.page,
            _link_runs(found.page, span),
            section=next((heading.text for heading in reversed(headings) if not heading.is_date), None),
            year=next((heading.year for heading in reversed(headings) if heading.year or heading.is_date), None),
            features=(
                log_odds(span.confidence, 0.99),
                titles[markup] / lines[markup],
                math.log(min(titles[markup], 10)),
            ),
        )
        item.names_above = names_above
        parsed = build_citation(item, context)
        names_above = parsed.citation.authors or parsed.citation.editors
        heading = headings[-1].text if headings else None
        yield ParsedItem(
            Item(span.lines, parsed.citation, parsed.marks, heading, drop_reason(parsed, headings)),
            parsed.features,
            span,
        )


def _link_runs(page: Page, span: ItemSpan) -> list[Run]:
    """Return the runs that may hold the item's links. Long links in an abstract are skipped: they cite other works."""
    lines = page.lines
    return [
        run
        for number in span.lines
        for run in lines[number].runs
        if len(run.text) < MAX_ASIDE_LINK_LENGTH or number in span.cited or number == span.title_line
    ]
