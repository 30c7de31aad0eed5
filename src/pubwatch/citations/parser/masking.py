"""Lets a regular expression search what is left of an item, and take the tokens that it matches."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache

from pubwatch.citations.parser.spans import TaggedItem

MASK = "\x00"
#: Full-width forms and dashes as ASCII. Each character stays one character, so positions hold.
PLAIN: dict[int, int] = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    map(ord, "‐‑‒–—−"), ord("-")
)
PLAIN |= str.maketrans("ˢᵗⁿᵈʳʰᵉ", "stndrhe")  # of ordinals: "2ⁿᵈ"
NOT_PLAIN = re.compile(f"[{''.join(map(chr, PLAIN))}]")


def free_text(item: TaggedItem) -> str:
    """Return the item's text in plain forms, with `MASK` for each character of the tokens that are taken."""
    text = item.source if item.source.isascii() else _to_plain(item.source)
    free, parts, done = item.free, [], 0
    first = free.find(False)
    while first >= 0:
        stop = free.find(True, first)
        start, end = item.starts[first], item.ends[stop - 1 if stop > 0 else -1]
        parts += [text[done:start], MASK * (end - start)]
        first, done = free.find(False, stop) if stop > 0 else -1, end
    return "".join([*parts, text[done:]])


@lru_cache(maxsize=1)
def _to_plain(text: str) -> str:
    return NOT_PLAIN.sub(lambda found: found[0].translate(PLAIN), text)


def tokens_between(item: TaggedItem, start: int, end: int) -> range:
    """Return the tokens that overlap a stretch of the item's text."""
    return range(bisect_right(item.ends, start), bisect_left(item.starts, end))


def reserve(item: TaggedItem, start: int, end: int) -> None:
    """Keep a stretch of text from every field that is taken later."""
    span = tokens_between(item, start, end)
    item.free[span.start : span.stop] = bytes(len(span))
