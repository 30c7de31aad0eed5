"""Which lines are headings, and which headings each line stands under."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass

from pubwatch import words
from pubwatch.page import ICON, Line, Style

#: A year alone or nearly so: "2019", "2019年度", "Year 2019 (12)".
YEAR_HEADING = re.compile(r"(?:\W*|\D{0,30}\s)((?:19|20)\d\d)(?:\s*(?:年度?|년|г\.?|год))?\W*(?:\(\d+\)\W*)?")
#: Several years, which say nothing about any one item: "2010-2014", "Before 2005", "2003 and earlier".
YEARS_HEADING = re.compile(
    r"(?i)\W*(?:(?:before|prior to|pre|until|since|up to|~|〜|～|-)\W*(?:19|20)\d\d\W*年?"
    r"|(?:19|20)\d\d\s*年?度?\s*(?:s|[-–—~〜～/]\s*\w*|(?:and|&|or) \w+|以前|以降|之前))\W*"
)
UNLINKED_STYLES = Style.BOLD | Style.LARGE | Style.UNDERLINE | Style.COLOURED
#: A heading with no <h1> to <h6> ranks below them all, and a bare year below that.
STYLED, PLAIN, YEAR = 7, 8, 9
LONGEST = 90


@dataclass(frozen=True, slots=True)
class Heading:
    line: int
    text: str
    rank: int
    kinds: frozenset[str]
    year: int | None
    is_date: bool


def heading_at(lines: Sequence[Line], number: int) -> Heading | None:
    """The line as a heading, if it is marked up as one, or is short and says no more than a heading would."""
    line = lines[number]
    if line.runs[0].style & Style.CHROME or len(line.text) > (3 * LONGEST if line.heading else LONGEST):
        return None
    text = line.text.replace(ICON, "").strip(" ¶#§:：")
    if not text or (not line.heading and line.runs[0].href and not line.runs[0].href.startswith("#")):
        return None
    found = words.matches("heading", text)
    kinds = frozenset(kind for *_, kinds in found for kind in kinds)
    several = YEARS_HEADING.fullmatch(text)
    year = None if several else YEAR_HEADING.fullmatch(text)
    covered = sum(end - start for start, end, _ in found) / len(text)
    is_styled = all(run.style & UNLINKED_STYLES for run in line.runs if run.text.strip(" :")) or text.isupper()
    is_date = bool(several or (year and year.start(1) < 3))
    if line.heading:
        rank = line.heading
    elif is_date:
        rank = YEAR
    elif covered >= (0.25 if is_styled else 0.6) and not line.runs[0].style & Style.BUTTON:
        rank = STYLED if is_styled else PLAIN
    else:
        return None
    if covered < 0.2 and len(text) > 40:  # a paper's title that happens to hold a keyword
        kinds = frozenset()
    return Heading(number, text, rank, kinds, int(year[1]) if year and (is_date or kinds) else None, is_date)


def stacks(headings: Sequence[Heading | None], skipped: Container[int] = ()) -> list[tuple[Heading, ...]]:
    """For each line, the headings above it, outermost first. Lines in `skipped` do not count as headings."""
    stack: tuple[Heading, ...] = ()
    result = []
    for number, heading in enumerate(headings):
        result.append(stack)
        if heading is not None and number not in skipped:
            stack = (*(outer for outer in stack if _outranks(outer, heading)), heading)
    return result


def kinds_under(stack: Sequence[Heading]) -> frozenset[str]:
    """What the nearest heading with a keyword says."""
    return next((heading.kinds for heading in reversed(stack) if heading.kinds), frozenset())


def _outranks(outer: Heading, inner: Heading) -> bool:
    if inner.is_date != outer.is_date and inner.is_date:  # years divide a section whatever their size
        return outer.rank <= inner.rank or outer.line == inner.line - 1
    return outer.rank < inner.rank
