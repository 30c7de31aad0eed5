"""Puts a page's fragments in reading order, as rows with what stands in their margins."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from pubwatch.page.conversion.paragraphs import DATE, MARKER, is_section_name, join_runs
from pubwatch.page.pdf.glyphs import Fragment

DIGITS = re.compile(r"\d+")
#: "3", "- 3 -", "Page 3 of 7", "3/7".
PAGE_NUMBER = re.compile(
    r"(?i)\W*(?:(?:page|p\.|seite|página|pagina) ?)?\d{1,3}(?: ?(?:/|of|de|von|di|sur) ?\d{1,3})?[-– ]*"
)
#: Running heads are looked for in this many printed lines at the top and at the foot of a page.
EDGE_LINES = 3
#: A margin ends within this share of the text's width.
MARGIN_WIDTH = 0.27
MAX_MARGIN_LINES = 4
MIN_COLUMN_LINES = 4


@dataclass(slots=True)
class Row:
    body: Fragment
    page: int
    #: A number, a date or a heading to the left of the body.
    margin: Fragment | None = None
    #: A date far to the right of the body.
    date: Fragment | None = None


def without_running_heads(pages: list[list[Fragment]]) -> list[list[Fragment]]:
    """Drop page numbers, and the lines that repeat at one height at the top or foot of pages."""
    edges = [_edge_lines(page) for page in pages]
    seen: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for number, sides in enumerate(edges):
        for line in (line for side in sides for line in side):
            seen[_repeat_key(line)].add(number)
    dropped: set[int] = set()
    for number, sides in enumerate(edges):
        for side in sides[0 if number else 1 :]:  # the top of the first page has the owner's name
            for depth, line in enumerate(side):
                gap = abs(line[0].y - side[depth + 1][0].y) if depth + 1 < len(side) else 0
                is_apart = gap > 1.7 * line[0].size
                repeats = len(seen[_repeat_key(line)]) >= max(2, len(pages) // 3)
                is_numbered = not depth and PAGE_NUMBER.fullmatch(line[-1].text) and (len(line) == 1 or is_apart)
                if not (repeats or is_numbered):
                    break
                if is_apart or is_numbered:
                    dropped.update(id(fragment) for outer in side[: depth + 1] for fragment in outer)
    return [[fragment for fragment in page if id(fragment) not in dropped] for page in pages]


def _edge_lines(page: list[Fragment]) -> tuple[list[list[Fragment]], list[list[Fragment]]]:
    heights = defaultdict(list)
    for fragment in page:
        heights[round(fragment.y)].append(fragment)
    lines = [heights[y] for y in sorted(heights, reverse=True)]
    return lines[: EDGE_LINES + 1], lines[::-1][: EDGE_LINES + 1]


def _repeat_key(line: list[Fragment]) -> tuple[str, int]:
    text = " ".join(fragment.text for fragment in line)
    return text if DATE.fullmatch(text) else DIGITS.sub("0", text), round(line[0].y / 4)


def find_rows(fragments: list[Fragment], page: int) -> list[Row]:
    """Return the rows in the order of drawing, which is the order of reading unless two columns alternate."""
    if not fragments:
        return []
    left, right = min(f.left for f in fragments), max(f.right for f in fragments)
    fragments = _column_by_column(fragments, left, right)
    rows: list[Row] = []
    starts = Counter(round(fragment.left) for fragment in fragments)
    margin_end, taken = left + MARGIN_WIDTH * (right - left), 0
    for index, fragment in enumerate(fragments):
        if index < taken:
            continue
        last = rows[-1] if rows else None
        if last and _is_beside(last.body, fragment):
            if DATE.fullmatch(fragment.text):
                last.date = fragment
            else:
                _extend(last.body, fragment)
        elif last and _continues_margin(last, fragment):
            assert last.margin is not None
            last.margin.runs, last.margin.y = join_runs(last.margin.runs, fragment.runs), fragment.y
        elif count := _margin_lines(fragments[index : index + MAX_MARGIN_LINES + 1], margin_end, starts):
            for below in fragments[index + 1 : index + count]:
                fragment.runs = join_runs(fragment.runs, below.runs)
            rows.append(Row(fragments[index + count], page, fragment))
            taken = index + count + 1
        else:
            rows.append(Row(fragment, page))
    return rows


def _is_beside(first: Fragment, second: Fragment) -> bool:
    return abs(first.y - second.y) < 0.6 * max(first.size, second.size) and second.left > first.right - first.size


def _extend(body: Fragment, fragment: Fragment) -> None:
    body.runs += join_runs([], fragment.runs)
    body.right, body.second_left = fragment.right, body.second_left or fragment.left


def _margin_lines(fragments: list[Fragment], margin_end: float, starts: Counter[int]) -> int:
    """Return how many of these fragments make one entry in the margin of the row that follows them."""
    first = fragments[0]
    if first.right > margin_end and not MARKER.fullmatch(first.text):
        return 0
    for count, fragment in enumerate(fragments[1:], 1):
        if _is_beside(first, fragment):
            text = first.text
            if starts[round(fragment.left)] < 2 and not (
                DATE.match(text) or MARKER.match(text) or is_section_name(text)
            ):
                return 0  # a wide space in a justified line
            return count if all(above.right < fragment.left for above in fragments[:count]) else 0
        if fragment.right > margin_end or not 0 < fragments[count - 1].y - fragment.y < 1.6 * first.size:
            break
    return 0


def _continues_margin(row: Row, fragment: Fragment) -> bool:
    """Return whether the fragment is the second line of a heading or of a range of dates in the row's margin."""
    margin = row.margin
    if not margin or fragment.right > row.body.left or not 0 < margin.y - fragment.y < 1.5 * margin.size:
        return False
    if margin.text.endswith(("-", "–")):
        return True
    return not DIGITS.search(fragment.text) and is_section_name(f"{margin.text} {fragment.text}")


def _column_by_column(fragments: list[Fragment], left: float, right: float) -> list[Fragment]:
    """Reorder two columns of text that were drawn line by line across the page."""
    width = right - left
    starts: defaultdict[int, int] = defaultdict(int)
    for first, second in pairwise(fragments):
        is_long = min(first.right - first.left, second.right - second.left) > 0.25 * width
        if is_long and abs(first.y - second.y) < first.size and second.left > first.right:
            starts[round(second.left)] += 1
    if not starts or starts[gutter := max(starts, key=starts.__getitem__)] < MIN_COLUMN_LINES:
        return fragments
    gutter -= 3 * round(fragments[-1].size) // 2  # the first lines of its paragraphs may hang out
    ordered: list[Fragment] = []
    waiting: list[Fragment] = []
    for fragment in fragments:
        if fragment.left >= gutter - fragment.size:
            waiting.append(fragment)
            continue
        if fragment.right > gutter + 2 * fragment.size:  # it spans both columns, so they end above it
            ordered += waiting
            waiting = []
        ordered.append(fragment)
    return ordered + waiting
