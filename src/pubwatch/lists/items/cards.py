"""Keeps a card as one item when it has a summary, or repeats itself as in "Recommended citation: ..."."""

import re
from collections.abc import Sequence

from pubwatch.lists.items.segmenter import ItemSpan
from pubwatch.page import Line

LABEL = re.compile(r"[^\W\d][^:：.,\d]{3,30}[:：] ?(?=\S)")  # "Recommended citation: ", "Cite as: "
YEAR = re.compile(r"\b(?:19|20)\d\d")
MIN_TITLE_LENGTH = 12
MAX_LINES_BELOW_TITLE = 6
#: A line that is this much longer than the title is an abstract.
MAX_OTHER_FIELDS_LENGTH = 600
MAX_BYLINE_LOWER_CASE_SHARE = 0.4
#: A second item in one card is a part of the first only if the segmenter is less sure of it than this.
MAX_PART_CONFIDENCE = 0.7
MIN_CARD_CONFIDENCE = 0.9


def follow_references(spans: list[ItemSpan], lines: Sequence[Line]) -> list[ItemSpan]:
    """Return the spans, with each such card and its reference as one item that cites only the reference."""
    merged: list[ItemSpan] = []
    for at, span in enumerate(spans):
        if merged and span.lines.start < merged[-1].lines.stop:
            card = merged[-1]
            merged[-1] = card._replace(lines=range(card.lines.start, max(card.lines.stop, span.lines.stop)))
            continue
        title = lines[span.title_line].text.lower().rstrip(".")
        limit = spans[at + 1].title_line + 1 if at + 1 < len(spans) else len(lines)
        below = range(span.title_line + 1, min(limit, span.title_line + 1 + MAX_LINES_BELOW_TITLE))
        reference = next((number for number in below if _is_reference(lines[number].text, title)), None)
        if reference is not None:
            span = span._replace(lines=range(span.lines.start, max(span.lines.stop, reference + 1)), cited=(reference,))
        merged.append(span)
    return merged


def join_summaries(spans: list[ItemSpan], lines: Sequence[Line]) -> list[ItemSpan]:
    """Return the spans, with a doubtful item that ends another item's card as an aside of that item."""
    joined: list[ItemSpan] = []
    for span in spans:
        if joined and _ends_card(joined[-1], span, lines):
            joined[-1] = joined[-1]._replace(lines=range(joined[-1].lines.start, span.lines.stop))
        else:
            joined.append(span)
    return joined


def _ends_card(card: ItemSpan, span: ItemSpan, lines: Sequence[Line]) -> bool:
    """Return whether the two fill one block, and only the first has its title in a heading."""
    if span.confidence >= MAX_PART_CONFIDENCE or card.confidence < MIN_CARD_CONFIDENCE:
        return False
    if card.lines.stop != span.lines.start or len(card.cited) < 2 or not lines[card.title_line].heading:
        return False
    first, last = lines[card.lines.start], lines[span.lines[-1]]
    depth = first.shared_depth(last)
    neighbours = (lines[n] for n in (card.lines.start - 1, span.lines.stop) if 0 <= n < len(lines))
    return not lines[span.title_line].heading and all(first.shared_depth(line) < depth for line in neighbours)


def _is_reference(text: str, title: str) -> bool:
    """Return whether a line is a label, then names, then the title, with a year."""
    if len(title) < MIN_TITLE_LENGTH or not 0 < len(text) - len(title) < MAX_OTHER_FIELDS_LENGTH:
        return False
    if not (label := LABEL.match(text)) or not YEAR.search(text):
        return False
    byline = text[label.end() : max(0, text.lower().find(title))].split()
    return len(byline) > 1 and sum(map(str.islower, byline)) < MAX_BYLINE_LOWER_CASE_SHARE * len(byline)
