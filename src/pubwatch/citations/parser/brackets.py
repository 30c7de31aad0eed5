"""Keeps a field from starting or ending in the middle of a pair of brackets."""

import re

from pubwatch.citations.parser.spans import TaggedItem

#: Any closer matches any opener, as in the interval "[0, 1)".
OPENERS, CLOSERS = "([（［【", ")]）］】"
BRACKET = re.compile(f"[{re.escape(OPENERS + CLOSERS)}]")
MAX_ADDED_TOKENS = 12


def is_balanced(text: str) -> bool:
    return _count_unmatched(text) == (0, 0)


def balance(item: TaggedItem, span: range, *, may_grow: bool) -> range:
    """Cut a span at a bracket that it leaves open or, with `may_grow`, extend it to the other bracket of the pair."""
    if not BRACKET.search(item.text(span)):
        return span
    opened, closed = _count_unmatched(item.phrase(span))
    if not opened and not closed:
        return span
    steps = range(1, MAX_ADDED_TOKENS + 1)
    if opened:
        longer = [range(span.start, span.stop + step) for step in steps if span.stop + step <= len(item.free)]
        shorter = [span[:-step] for step in range(1, min(len(span), 3 * MAX_ADDED_TOKENS))]
    else:
        longer = [range(span.start - step, span.stop) for step in steps if step <= span.start]
        shorter = [span[step:] for step in range(1, min(len(span), MAX_ADDED_TOKENS))]
    longer = [other for other in longer if may_grow and all(item.free[other.start : other.stop])]
    return next((other for other in (*longer, *shorter) if is_balanced(item.phrase(other))), span)


def _count_unmatched(text: str) -> tuple[int, int]:
    """Return how many openers and how many closers have no partner."""
    opened = closed = 0
    for mark in BRACKET.findall(text):
        if mark in OPENERS:
            opened += 1
        elif opened:
            opened -= 1
        else:
            closed += 1
    return opened, closed
