"""Uses a list's item numbers to mend the items that the segmenter missed, cut short or split in two."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import Tokens
from pubwatch.inference.layers import Floats
from pubwatch.lists.items.layout import Layout
from pubwatch.lists.items.segmenter import ItemSpan
from pubwatch.page import Line

ITEM_NUMBER = re.compile(r"\[?(\d{1,3})[.\])] (?=\S)")  # "12. ", "[12] "
MIN_SERIES = 3
MAX_ITEM_LINES = 12
#: Numbered lines that are shorter than this on average are headings.
MIN_MEAN_LENGTH = 30
#: The share of a series that the segmenter must have taken for items.
MIN_FOUND_SHARE = 1 / 3
MIN_PROSE_WORDS = 12
#: Below this confidence, the segmenter found an item but no title in it.
MAX_UNTITLED_CONFIDENCE = 0.4


def follow_numbering(
    spans: list[ItemSpan], lines: Sequence[Line], layout: Layout, tokens: Tokens, tags: Floats
) -> list[ItemSpan]:
    """Return the spans, with one item for each line of a numbered series that the segmenter took for items."""

    def has_tag(numbers: Sequence[int], *wanted: Tag) -> bool:
        rows = (tags[tokens.line_starts[number] : tokens.line_starts[number + 1]] for number in numbers)
        return any(not set(wanted).isdisjoint(row.argmax(1).tolist()) for row in rows)

    by_first = {span.lines.start: span for span in spans}
    firsts, covered = list(by_first), {number for span in spans for number in span.lines}
    for series in _find_series(lines, layout):
        found = [by_first[number] for number in series if number in by_first]
        if lines[series[0]].heading and not found:
            found = _find_untitled(list(_extents(series, lines, layout)), spans, firsts)
        if len(found) < MIN_FOUND_SHARE * len(series):
            continue
        confidence = sum(span.confidence for span in found) / len(series)
        for extent in _extents(series, lines, layout):
            inside = [
                by_first.get(n) for n in firsts[bisect_left(firsts, extent.start) : bisect_left(firsts, extent.stop)]
            ]
            own = by_first.get(extent.start)
            others = [span for span in inside if span and span is not own]
            if (not own and extent.start in covered) or len(others) > 1:
                continue
            if any(span.lines.stop > extent.stop for span in inside if span) or (own and own.lines == extent):
                continue
            is_wrapped = lines[extent.start].tags[-1:] == ("pre",) and not others
            if own and not is_wrapped and has_tag(own.cited, Tag.NAME_START, Tag.YEAR, Tag.VENUE_START):
                continue
            # What was taken for a second title, without names on its line, is a caption or a summary. What was taken
            # for the only title may also be the venue.
            kept_tags = (Tag.NAME_START,) if own else (Tag.NAME_START, Tag.VENUE_START)
            asides = {span.title_line for span in others if not has_tag([span.title_line], *kept_tags)}
            asides |= {n for n in extent if layout.bibtex[n] or (not is_wrapped and _is_prose(lines[n].text))}
            cited = tuple(n for n in extent if n == extent.start or n not in asides)
            for span in others:
                del by_first[span.lines.start]
            by_first[extent.start] = ItemSpan(extent, cited, extent.start, own.confidence if own else confidence)
            covered.update(extent)
    return [by_first[first] for first in sorted(by_first)]


def _find_untitled(extents: Sequence[range], spans: Sequence[ItemSpan], starts: Sequence[int]) -> list[ItemSpan]:
    """Return the items that stand alone under a numbered heading and lack a title, which is then that heading."""
    under = (spans[bisect_left(starts, extent.start) : bisect_left(starts, extent.stop)] for extent in extents)
    return [
        found[0]._replace(confidence=1 - found[0].confidence)
        for found in under
        if len(found) == 1 and found[0].confidence < MAX_UNTITLED_CONFIDENCE
    ]


def _find_series(lines: Sequence[Line], layout: Layout) -> Iterator[list[int]]:
    """Yield the runs of lines in one markup whose numbers count up or down."""
    runs: defaultdict[tuple[str, ...], list[list[tuple[int, int]]]] = defaultdict(list)
    for at, line in enumerate(lines):
        if (found := ITEM_NUMBER.match(line.text)) and not layout.bibtex[at]:
            alike, number = runs[line.tags], int(found[1])
            if not alike or abs(alike[-1][-1][1] - number) != 1 or at - alike[-1][-1][0] > MAX_ITEM_LINES:
                alike.append([])
            alike[-1].append((at, number))
    for alike in runs.values():
        for run in alike:
            series = [at for at, _ in run]
            if len(run) >= MIN_SERIES and sum(len(lines[at].text) for at in series) >= MIN_MEAN_LENGTH * len(run):
                yield series


def _extents(series: list[int], lines: Sequence[Line], layout: Layout) -> Iterator[range]:
    """Yield the lines from each number to the next, or to an earlier boundary as strong as those between items."""
    sizes = sorted(stop - start for start, stop in pairwise(series))
    strongest = sorted(layout.boundaries[series[1:]].tolist())[len(sizes) // 2]
    for start, limit in pairwise([*series, min(series[-1] + sizes[-1], len(lines))]):
        level = lines[start].heading or 7
        ends = (
            at
            for at in range(start + 1, limit)
            if 0 < lines[at].heading <= level
            or (layout.boundaries[at] >= strongest and not lines[start].heading and lines[at].tags[-1:] != ("pre",))
        )
        yield range(start, next(ends, limit))


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= MIN_PROSE_WORDS and sum(map(str.islower, words)) > 0.6 * len(words)
