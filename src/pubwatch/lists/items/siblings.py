"""Splits an item that the segmenter ran on into the next entry of the same list."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import Tokens
from pubwatch.inference.layers import Floats
from pubwatch.lists.items.segmenter import ItemSpan
from pubwatch.page import Line

YEAR = re.compile(r"\b(?:19|20)\d\d")
MIN_CITATION_LENGTH = 40
OPENING_TAGS = (Tag.NAME_START, Tag.EDITOR, Tag.TITLE_START)


def split_siblings(spans: list[ItemSpan], lines: Sequence[Line], tokens: Tokens, tags: Floats) -> Iterator[ItemSpan]:
    """Yield the spans, divided at each line that is a whole citation like their first."""
    for span in spans:
        first = span.lines.start
        starts = [
            at
            for at in span.cited[1:]
            if span.title_line == first
            and _are_alike(lines[first], lines[at])
            and (_share_first_word(lines[first], lines[at]) or tags[tokens.line_starts[at]].argmax() in OPENING_TAGS)
        ]
        if not starts:
            yield span
            continue
        for start, stop in pairwise([first, *starts, span.lines.stop]):
            yield ItemSpan(
                range(start, stop), tuple(n for n in span.cited if start <= n < stop), start, span.confidence
            )


def _are_alike(first: Line, other: Line) -> bool:
    """Return whether two lines are dated entries of one list. Paragraphs must also start alike, as a note would not."""
    if first.tags != other.tags or first.path == other.path or first.path[:-1] != other.path[:-1]:
        return False
    is_entry = first.tags[-1].partition(".")[0] == "li" or _share_first_word(first, other)
    return is_entry and all(len(line.text) >= MIN_CITATION_LENGTH and YEAR.search(line.text) for line in (first, other))


def _share_first_word(first: Line, other: Line) -> bool:
    return first.text.partition(" ")[0] == other.text.partition(" ")[0]
