"""Reads a card that repeats itself as a reference, such as "Recommended citation: ...", from that reference."""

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


def _is_reference(text: str, title: str) -> bool:
    """Return whether a line is a label, then names, then the title, with a year."""
    if len(title) < MIN_TITLE_LENGTH or not 0 < len(text) - len(title) < MAX_OTHER_FIELDS_LENGTH:
        return False
    if not (label := LABEL.match(text)) or not YEAR.search(text):
        return False
    byline = text[label.end() : max(0, text.lower().find(title))].split()
    return len(byline) > 1 and sum(map(str.islower, byline)) < MAX_BYLINE_LOWER_CASE_SHARE * len(byline)
