"""A page's items, read as citations and grouped under their headings."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pubwatch import models
from pubwatch.citations.fields import Context, Reading, read_citation
from pubwatch.citations.spans import Tagged
from pubwatch.citations.tagger import tag
from pubwatch.citations.tokens import Tokens, tokenize
from pubwatch.lists.false_items import why_dropped
from pubwatch.lists.headings import Stack, over_items, stacks
from pubwatch.lists.layout import Layout, lay_out
from pubwatch.lists.listing import Block, Item
from pubwatch.lists.owner import owner_of
from pubwatch.lists.segmenter import Span, segment
from pubwatch.lists.stated import with_stated
from pubwatch.models.layers import Floats
from pubwatch.page import Page

LONGEST_LINK_IN_ASIDE = 30


@dataclass(frozen=True, slots=True)
class Segmented:
    """A page whose items are found but not yet read."""

    page: Page
    tokens: Tokens
    layout: Layout
    spans: list[Span]
    tags: Floats
    above: list[Stack]  # for each line, the headings that it stands under


class Read(NamedTuple):
    item: Item
    reading: Reading
    span: Span
    signs: tuple[float, ...]  # that it is an item at all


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
    alike = Counter(found.layout.alike[[span.title_line for span in found.spans]].tolist())
    sizes = np.bincount(found.layout.alike).tolist()
    for span, reading in zip(found.spans, _readings(found), strict=True):
        citation, headings, markup = reading.citation, found.above[span.lines[0]], found.layout.alike[span.title_line]
        signs = (
            math.log(max(span.confidence, 0.01) / max(1 - span.confidence, 0.01)),
            alike[markup] / sizes[markup],
            math.log(min(alike[markup], 10)),
            math.log(min(len(citation.title or "?"), 60)),
            *(float(bool(value)) for value in (citation.authors, citation.year, citation.venue, citation.pages)),
            reading.signs[0],
        )
        confidence = round((citation.confidence or 0) * models.chance("confidence", "item", signs), 3)
        citation = replace(citation, confidence=confidence, source=found.page.url)
        dropped = why_dropped(reading, headings)
        item = Item(span.lines, citation, reading.marks, headings[-1].text if headings else None, dropped)
        yield Read(item, reading, span, signs)


def _readings(found: Segmented) -> Iterator[Reading]:
    page, tokens = found.page, found.tokens
    for span, chances in zip(found.spans, tag(tokens, [span.cited for span in found.spans], found.tags), strict=True):
        runs = [
            run
            for number in span.lines
            for run in page.lines[number].runs
            if number in span.cited or len(run.text) < LONGEST_LINK_IN_ASIDE
        ]
        headings = found.above[span.lines[0]][::-1]
        section = next((heading.text for heading in headings if not heading.is_date), None)
        year = next((heading.year for heading in headings if heading.year or heading.is_date), None)
        yield read_citation(Tagged(tokens, span.cited, chances), Context(runs, page.resolve, section, year))
