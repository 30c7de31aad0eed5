"""A page's items, read as citations and grouped under their headings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from pubwatch.citations.fields import read_citation
from pubwatch.citations.record import Citation
from pubwatch.citations.spans import Tagged
from pubwatch.citations.tagger import tag
from pubwatch.citations.tokens import Tokens, tokenize
from pubwatch.lists.headings import Heading, stacks
from pubwatch.lists.layout import Layout, lay_out
from pubwatch.lists.listing import Block
from pubwatch.lists.segmenter import Span, segment
from pubwatch.models.layers import Floats, Ints
from pubwatch.page import Page

#: The segmenter's share in each token's tag. It reads less closely than the tagger, but it sees the whole page.
PAGE_VIEW = 0.4


@dataclass(frozen=True, slots=True)
class Segmented:
    """A page whose items are found but not yet read. That is enough to tell whether it is a list."""

    page: Page
    tokens: Tokens
    layout: Layout
    spans: list[Span]
    tags: Floats
    above: list[tuple[Heading, ...]]  # for each line, the headings that it stands under


def find_blocks(page: Page) -> tuple[Block, ...]:
    """The blocks of a page that is taken to be a list."""
    return read_blocks(segment_page(page)) if page.lines else ()


def segment_page(page: Page) -> Segmented:
    tokens, layout = tokenize(page.lines), lay_out(page)
    spans, tags = segment(tokens, layout)
    return Segmented(page, tokens, layout, spans, tags, stacks(layout.headings, {n for s in spans for n in s.lines}))


def read_blocks(found: Segmented) -> tuple[Block, ...]:
    starts = found.tokens.line_starts
    items = [np.concatenate([np.arange(starts[n], starts[n + 1]) for n in span.cited]) for span in found.spans]
    read = zip(found.spans, items, tag(found.tokens, items), strict=True)
    citations = [(found.above[span.lines[0]][-1:], _citation(found, span, at, scores)) for span, at, scores in read]
    return tuple(
        Block(heading[0].text if heading else None, tuple(citation for _, citation in group))
        for heading, group in groupby((pair for pair in citations if _is_publication(pair[1])), lambda pair: pair[0])
    )


def _citation(found: Segmented, span: Span, at: Ints, scores: Floats) -> Citation:
    page, starts = found.page, found.tokens.line_starts
    pieces: list[str] = []
    for number in span.cited:
        first, *rest = found.tokens.pieces[starts[number] : starts[number + 1]]
        pieces += [" " + first, *rest]
    seen = np.exp(found.tags[at])
    seen[:, 0] += seen[:, -1]
    chances = np.exp(scores) ** (1 - PAGE_VIEW) * seen**PAGE_VIEW
    item = Tagged(pieces, chances / chances.sum(axis=1, keepdims=True))
    runs = [
        run for number in span.lines for run in page.lines[number].runs if number in span.cited or len(run.text) < 30
    ]
    citation = read_citation(item, runs, page.resolve, has_title=True)
    headings = found.above[span.lines[0]]
    return replace(citation, year=citation.year or _year(headings), section=_section(headings), source=page.url)


def _year(headings: Sequence[Heading]) -> int | None:
    return next((heading.year for heading in reversed(headings) if heading.year or heading.is_date), None)


def _section(headings: Sequence[Heading]) -> str | None:
    return next((heading.text for heading in reversed(headings) if not heading.is_date), None)


def _is_publication(citation: Citation) -> bool:
    return sum(map(str.isalpha, citation.title or "")) > 1
