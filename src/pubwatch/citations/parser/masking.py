"""Lets a regular expression search what is left of an item, and take the tokens that it matches."""

from bisect import bisect_left, bisect_right
from itertools import groupby

from pubwatch.citations.parser.spans import TaggedItem

MASK = "\x00"
#: Full-width forms and dashes as ASCII. Each character stays one character, so positions hold.
PLAIN: dict[int, int] = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    map(ord, "‐‑‒–—−"), ord("-")
)
PLAIN |= str.maketrans("ˢᵗⁿᵈʳʰᵉ", "stndrhe")  # of ordinals: "2ⁿᵈ"


def free_text(item: TaggedItem) -> str:
    """Return the item's text in plain forms, with `MASK` for each character of the tokens that are taken."""
    parts, done, at = [], 0, 0
    for is_free, run in groupby(item.free):
        first, at = at, at + len(list(run))
        if not is_free:
            start, end = item.starts[first], item.ends[at - 1]
            parts += [item.source[done:start], MASK * (end - start)]
            done = end
    text = "".join([*parts, item.source[done:]])
    return text if text.isascii() else text.translate(PLAIN)


def tokens_between(item: TaggedItem, start: int, end: int) -> range:
    """Return the tokens that overlap a stretch of the item's text."""
    return range(bisect_right(item.ends, start), bisect_left(item.starts, end))


def reserve(item: TaggedItem, start: int, end: int) -> None:
    """Keep a stretch of text from every field that is taken later."""
    span = tokens_between(item, start, end)
    item.free[span.start : span.stop] = [False] * len(span)
