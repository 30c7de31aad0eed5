"""Finds the items of a table whose header names the fields of a citation."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pubwatch.lists.items.segmenter import ItemSpan
from pubwatch.metadata.data.keys import field_of
from pubwatch.page import Line

VENUE_FIELDS = frozenset({"journal", "conference", "venue"})
#: The confidence of an item that is made from a row. An item of the segmenter's that has as much is left alone.
ROW_CONFIDENCE = 0.8
MAX_ROW_LINES = 20


def follow_columns(spans: list[ItemSpan], lines: Sequence[Line]) -> list[ItemSpan]:
    """Return the spans, with one item for each row under columns for a title, authors and a venue."""
    if not (rows := list(_find_rows(lines))):
        return spans
    by_line = {number: span for span in spans for number in span.lines}
    for row in rows:
        found = (by_line[number] for number in row.lines if number in by_line)
        if all(s.confidence < ROW_CONFIDENCE and s.lines[0] in row.lines and s.lines[-1] in row.lines for s in found):
            by_line.update(dict.fromkeys(row.lines, row))
    return sorted(set(by_line.values()), key=lambda span: span.lines.start)


def _find_rows(lines: Sequence[Line]) -> Iterator[ItemSpan]:
    """Yield each row that fills as many cells as such a header above it."""
    headers: dict[tuple[int, ...], list[str]] = {}
    in_cells = [n for n, line in enumerate(lines) if line.tags and line.tags[-1].partition(".")[0] in ("td", "th")]
    for path, group in groupby(in_cells, lambda number: lines[number].path[:-1]):
        numbers, table = tuple(group), path[:-2]  # the path ends with a table, its head or body, and a row
        if len(numbers) > MAX_ROW_LINES or numbers[-1] - numbers[0] >= len(numbers):
            continue
        cells = [next(cell) for _, cell in groupby(numbers, lambda number: lines[number].path)]
        fields = [field_of(lines[number].text)[0] for number in cells]
        if "title" in fields and "authors" in fields and not VENUE_FIELDS.isdisjoint(fields):
            headers[table] = fields
        elif len(header := headers.get(table, [])) == len(cells):
            yield ItemSpan(range(numbers[0], numbers[-1] + 1), numbers, cells[header.index("title")], ROW_CONFIDENCE)
