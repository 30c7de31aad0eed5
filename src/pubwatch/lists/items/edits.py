"""Reads a list that has gained or lost a few items in one place. The networks see only an excerpt around that place.

They judge a line better with the whole page before them. So wherever the excerpt leaves a doubt, this gives up.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from pubwatch.lists.items.blocks import (
    LocatedItems,
    ParsedItem,
    drop_doubtful,
    locate_items,
    make_item,
    parse_items,
    segment_page,
)
from pubwatch.lists.items.headings import find_headings
from pubwatch.lists.items.readings import KeptItem, LastReadings, headings_key, line_keys
from pubwatch.lists.items.segmenter import ItemSpan
from pubwatch.lists.results import Reading
from pubwatch.page import Page

#: The excerpt has about this many items, and at least this many lines, on each side of the edit.
CONTEXT_ITEMS, MIN_CONTEXT_LINES = 2, 3
#: An excerpt with a larger share of the page's lines would save little.
MAX_EXCERPT_SHARE = 0.6
#: How sure the segmenter must be of a new item, and the parser of its citation.
MIN_SPAN_CONFIDENCE, MIN_CITATION_CONFIDENCE = 0.9, 0.8
#: A new item with more lines than this many times the longest old one may be two papers.
MAX_GROWTH = 1.5
#: A longer line between the items may be a missed paper. A shorter one is a label, if the page had it before.
MAX_LABEL_LENGTH = 30


class Edit(NamedTuple):
    """The lines from the first change to the last, widened to whole items."""

    before: range
    after: range
    #: The items that those lines had before, and the spans that the page's other items have now.
    replaced: list[KeptItem]
    others: list[ItemSpan]


def read_edit(page: Page, last: LastReadings) -> tuple[LocatedItems, list[ParsedItem]] | None:
    """Return the page's items as `segment_page` and `parse_items` do, or None if the whole page must be read."""
    edit = _find_edit(line_keys(page), last)
    found = locate_items(page, find_headings(page.lines), edit.others)
    if (new := _read_excerpt(found, edit, last) if edit.after else {}) is None:
        return None
    if not _changes_only_items(found, edit, new, last):
        return None
    if new:
        found = locate_items(page, found.headings, sorted([*edit.others, *new], key=lambda span: span.lines.start))
    parsed = []
    for span in found.spans:
        above = found.above[span.lines.start]
        reading = new.get(span) or last.recall(page, span, above)
        if reading is None or reading.headings_key != headings_key(above):
            return None
        parsed.append(ParsedItem(make_item(reading, above), None, span))
    return found, drop_doubtful(parsed)


def _find_edit(keys: Sequence[int], last: LastReadings) -> Edit:
    old, shift = last.line_keys, len(keys) - len(last.line_keys)
    start = _count_equal(old, keys)
    stop = len(old) - _count_equal(reversed(old[start:]), reversed(keys[start:]))
    if replaced := [item for item in last.items if item.start < stop and item.stop > start]:
        start, stop = min(start, replaced[0].start), max(stop, replaced[-1].stop)
    others = [item.span() for item in last.items if item.stop <= start]
    others += [item.span(shift) for item in last.items if item.start >= stop]
    return Edit(range(start, stop), range(start, stop + shift), replaced, others)


def _count_equal(first: Iterable[int], second: Iterable[int]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def _read_excerpt(old: LocatedItems, edit: Edit, last: LastReadings) -> dict[ItemSpan, Reading] | None:
    """Return the readings of the items in the edited lines, or None if any is in doubt."""
    page, numbers = old.page, _select_excerpt(old, edit.after, last)
    if len(numbers) > MAX_EXCERPT_SHARE * len(page.lines):
        return None
    excerpt = Page(url=page.url, base_url=page.base_url, title=page.title, lines=tuple(page.lines[n] for n in numbers))
    found = segment_page(excerpt)
    edited = [span for span in found.spans if any(numbers[at] in edit.after for at in span.lines)]
    if not all(numbers[at] in edit.after for span in edited for at in span.lines):
        return None
    titles = {last.line_keys[item.start + item.title_line] for item in edit.replaced}
    max_lines = MAX_GROWTH * max(item.stop - item.start for item in last.items)
    readings = {}
    for item, features, span in parse_items(found, last, only=edited):
        # A new item that has an old one's title may be that item joined with a new paper.
        is_apart = len(span.lines) <= max_lines and titles.isdisjoint(line_keys(excerpt)[at] for at in span.lines)
        if not item.reading or (features and not (is_apart and _is_sure(item.reading))):
            return None
        moved = _move_span(span, numbers[span.lines.start] - span.lines.start)
        readings[moved] = item.reading._replace(span=moved)
    return readings


def _select_excerpt(old: LocatedItems, edited: range, last: LastReadings) -> list[int]:
    """Return the lines near the edit, without cutting an item, and the headings above them."""
    mean_length = sum(item.stop - item.start for item in last.items) / len(last.items)
    reach = max(MIN_CONTEXT_LINES, round(CONTEXT_ITEMS * mean_length))
    start, stop = max(edited.start - reach, 0), min(edited.stop + reach, len(old.page.lines))
    start = next((span.lines.start for span in old.spans if start in span.lines), start)
    stop = next((span.lines.stop for span in old.spans if stop - 1 in span.lines), stop)
    return [*(heading.line for heading in old.above[start]), *range(start, stop)]


def _move_span(span: ItemSpan, shift: int) -> ItemSpan:
    lines = range(span.lines.start + shift, span.lines.stop + shift)
    return span._replace(lines=lines, cited=tuple(at + shift for at in span.cited), title_line=span.title_line + shift)


def _is_sure(reading: Reading) -> bool:
    is_confident = (reading.citation.confidence or 0) >= MIN_CITATION_CONFIDENCE
    return is_confident and reading.span.confidence >= MIN_SPAN_CONFIDENCE and not reading.repeats_names


def _changes_only_items(found: LocatedItems, edit: Edit, new: Iterable[ItemSpan], last: LastReadings) -> bool:
    """Return whether the edited lines outside items are labels and years, and none of them is gone.

    Any other line may be a missed paper, or a heading that turns the unchanged lines below it into papers.
    """
    keys, lines = line_keys(found.page), found.page.lines
    was_item = {number for item in last.items for number in range(item.start, item.stop)}
    labels = {key for number, key in enumerate(last.line_keys) if number not in was_item}
    is_item = {number for span in new for number in span.lines}
    between = [number for number in edit.after if number not in is_item]
    for number in between:
        heading = found.headings[number]
        is_label = keys[number] in labels and len(lines[number].text) <= MAX_LABEL_LENGTH
        if not (heading.is_date and not heading.kinds if heading else is_label):
            return False
    before = Counter(last.line_keys[number] for number in edit.before if number not in was_item)
    return before <= Counter(keys[number] for number in between)
