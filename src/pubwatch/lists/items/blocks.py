"""A page's items, read as citations and grouped under their headings."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pubwatch.citations.parser.confidence import Signs, log_odds
from pubwatch.citations.parser.fields import Context, read_citation
from pubwatch.citations.parser.spans import Tagged
from pubwatch.citations.parser.tagger import tag
from pubwatch.citations.parser.tokens import Tokens, tokenize
from pubwatch.inference.layers import Floats
from pubwatch.lists.completion import with_stated
from pubwatch.lists.items.false_items import why_dropped
from pubwatch.lists.items.headings import Stack, over_items, stacks
from pubwatch.lists.items.layout import Layout, lay_out
from pubwatch.lists.items.segmenter import Span, segment
from pubwatch.lists.owner import owner_of
from pubwatch.lists.results import Block, Item
from pubwatch.page import Page, Run

LONGEST_LINK_IN_ASIDE = 30


@dataclass(frozen=True, slots=True)
class Segmented:
    """A page whose items are found but not yet read."""

    page: Page
    tokens: Tokens
    layout: Layout
    spans: list[Span]
    tags: Floats | None
    above: list[Stack]  # for each line, the headings that it stands under


class Read(NamedTuple):
    item: Item
    signs: Signs
    span: Span


def find_items(page: Page) -> tuple[Item, ...]:
    """The items of a page that is taken to be a list, the dropped ones too."""
    return completed(page, [read.item for read in read_items(segment_page(page))] if page.lines else [])


def find_blocks(page: Page) -> tuple[Block, ...]:
    return blocks_of(find_items(page))


def blocks_of(items: Sequence[Item]) -> tuple[Block, ...]:
    groups = groupby((item for item in items if not item.dropped), lambda item: item.heading)
    return tuple(Block(heading, tuple(item.citation for item in group)) for heading, group in groups)


def segment_page(page: Page) -> Segmented:
    tokens, layout = tokenize(page.lines), lay_out(page)
    spans, tags = segment(tokens, layout)
    above, firsts = stacks(layout.headings, {n for s in spans for n in s.lines}), [span.lines[0] for span in spans]
    for first, headings in zip(firsts, list(over_items(above, page.lines, firsts)), strict=True):
        above[first] = headings
    return Segmented(page, tokens, layout, spans, tags, above)


def completed(page: Page, items: Sequence[Item]) -> tuple[Item, ...]:
    """The items with what the page states outright, and with its owner where they leave the owner out."""
    items = with_stated(page, items)
    owner = owner_of(page) if any(item.citation.omits_owner for item in items) else None
    return tuple(
        replace(item, citation=replace(item.citation, owner=owner)) if owner and item.citation.omits_owner else item
        for item in items
    )


def read_items(found: Segmented) -> Iterator[Read]:
    spans, markups = found.spans, found.layout.alike[[span.title_line for span in found.spans]].tolist()
    titles, lines = Counter(markups), np.bincount(found.layout.alike).tolist()  # how many of each markup there are
    tagged = tag(found.tokens, [span.cited for span in spans], found.tags)
    for span, markup, chances in zip(spans, markups, tagged, strict=True):
        headings = found.above[span.lines[0]]
        context = Context(
            found.page,
            _runs(found.page, span),
            section=next((heading.text for heading in reversed(headings) if not heading.is_date), None),
            year=next((heading.year for heading in reversed(headings) if heading.year or heading.is_date), None),
            signs=(log_odds(span.confidence, 0.99), titles[markup] / lines[markup], math.log(min(titles[markup], 10))),
        )
        reading = read_citation(Tagged(found.tokens, span.cited, chances), context)
        heading = headings[-1].text if headings else None
        yield Read(
            Item(span.lines, reading.citation, reading.marks, heading, why_dropped(reading, headings)),
            reading.signs,
            span,
        )


def _runs(page: Page, span: Span) -> list[Run]:
    """The runs that may hold the item's links. A long link in an abstract leads to some other work."""
    lines = page.lines
    return [
        run
        for number in span.lines
        for run in lines[number].runs
        if len(run.text) < LONGEST_LINK_IN_ASIDE or number in span.cited
    ]
