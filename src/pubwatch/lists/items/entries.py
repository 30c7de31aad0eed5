"""Mends items by comparing the entries of one list: its rows, cards or `li` elements."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from statistics import fmean
from typing import NamedTuple

from pubwatch.lists.items.layout import Layout
from pubwatch.lists.items.segmenter import ItemSpan
from pubwatch.lists.items.siblings import YEAR
from pubwatch.page import Line

MAX_ENTRY_LINES = 12
#: Blocks that are nested deeper are not compared, which keeps the time linear.
MAX_DEPTH = 40
MIN_EXAMPLES = 2
MAX_FOOTER_LINES = 10
#: The share of a list's entries that must be items for the others to become items too.
MIN_FOUND_SHARE = 0.6
#: A missed title is at least this share of the length of the shortest title that was found.
MIN_LENGTH_SHARE = 0.5


class Entry(NamedTuple):
    lines: range
    spans: list[ItemSpan]  # the items that have a line in it

    def pattern(self) -> tuple[int, ...] | None:
        """Return the offsets of its item's start, stop, title and cited lines, if it holds one whole item."""
        if len(self.spans) != 1 or not self.holds_its_items():
            return None
        span = self.spans[0]
        return tuple(n - self.lines.start for n in (span.lines.start, span.lines.stop, span.title_line, *span.cited))

    def holds_its_items(self) -> bool:
        return all(span.lines[0] in self.lines and span.lines[-1] in self.lines for span in self.spans)


def follow_entries(spans: list[ItemSpan], lines: Sequence[Line], layout: Layout) -> list[ItemSpan]:
    """Return the spans, with one item for each entry whose markup is that of its list's items."""
    if len(spans) < MIN_EXAMPLES:
        return spans
    by_line = {number: span for span in spans for number in span.lines}
    for blocks in _find_alike_blocks(lines, layout):
        if all(any(map(by_line.__contains__, block)) for block in blocks) or by_line.keys().isdisjoint(chain(*blocks)):
            continue  # no entry is missed, or none is an item
        entries = [Entry(block, list(dict.fromkeys(by_line[n] for n in block if n in by_line))) for block in blocks]
        for span in list(_mend_entries(entries, lines, layout)):
            by_line.update(dict.fromkeys(span.lines, span))
    return sorted(set(by_line.values()), key=lambda span: span.lines.start)


def _find_alike_blocks(lines: Sequence[Line], layout: Layout) -> Iterator[list[range]]:
    """Yield the lines of sibling blocks that stand in one section and have the same tags on each line."""
    paths, tags = [line.path for line in lines], [line.tags for line in lines]
    shares, sections = layout.shared_depths, layout.sections.tolist()
    for depth in range(min(max(map(len, paths)), MAX_DEPTH)):
        alike = defaultdict(list)
        for start, stop in pairwise([*(shares <= depth).nonzero()[0].tolist(), len(lines)]):
            if stop - start <= MAX_ENTRY_LINES and len(paths[start]) > depth:
                shape = tuple([names[depth:] for names in tags[start:stop]])
                alike[paths[start][:depth], sections[start], shape].append(range(start, stop))
        yield from (blocks for blocks in alike.values() if len(blocks) > MIN_EXAMPLES)


def _mend_entries(entries: Sequence[Entry], lines: Sequence[Line], layout: Layout) -> Iterator[ItemSpan]:
    patterns = Counter(filter(None, map(Entry.pattern, entries)))
    if patterns.total() < MIN_EXAMPLES:
        return
    start, stop, title, *cited = pattern = max(patterns, key=patterns.__getitem__)
    examples = [entry for entry in entries if entry.pattern() == pattern]
    if len(examples) < MIN_EXAMPLES or sum(bool(entry.spans) for entry in entries) < MIN_FOUND_SHARE * len(entries):
        return
    confidence = fmean(entry.spans[0].confidence for entry in examples) * len(examples) / len(entries)
    min_length = MIN_LENGTH_SHARE * min(len(lines[entry.lines[title]].text) for entry in examples)
    needs_year = len(entries[0].lines) == 1 or all(_has_year(entry, lines) for entry in examples)
    for entry in entries:
        at = entry.lines
        if entry.spans or len(lines[at[title]].text) < min_length or (needs_year and not _has_year(entry, lines)):
            continue
        # One line has too little markup to tell a paper from a note, unless it is an element of a list.
        if len(at) == 1 and lines[at.start].tags[-1].partition(".")[0] != "li":
            continue
        if not any(layout.bibtex[at[offset]] for offset in cited):
            yield ItemSpan(at[start:stop], tuple(at[offset] for offset in cited), at[title], confidence)


def _has_year(entry: Entry, lines: Sequence[Line]) -> bool:
    return any(YEAR.search(lines[number].text) for number in entry.lines)


def cut_footer(spans: list[ItemSpan], lines: Sequence[Line]) -> list[ItemSpan]:
    """End the last item where it leaves its element, if no other item does. What follows is the page's footer."""
    if len(spans) <= MIN_EXAMPLES:
        return spans
    *others, last = spans
    depth = min(lines[span.lines[0]].shared_depth(lines[span.lines[-1]]) for span in others)
    first = lines[last.lines[0]]
    stop = next((n for n in last.lines if first.shared_depth(lines[n]) < min(depth, len(first.path))), last.lines.stop)
    # A further element of the same kind is a citation that was typed as two paragraphs.
    if stop == last.lines.stop or len(lines) - stop > MAX_FOOTER_LINES or lines[stop].tags == first.tags:
        return spans
    kept = last._replace(lines=range(last.lines.start, stop), cited=tuple(n for n in last.cited if n < stop))
    return [*others, kept] if last.title_line < stop else others
