"""Finds the headings of a page, and the headings that each line stands under."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from pubwatch.page import ICON, Line, Style
from pubwatch.text import words

#: A year alone or nearly so: "2019", "2019年度", "Year 2019 (12)".
YEAR_HEADING = re.compile(r"(?:\W*|\D{0,30}\s)((?:19|20)\d\d)(?:\s*(?:年度?|년|г\.?|год))?\W*(?:\(\d+\)\W*)?")
#: Several years, which say nothing about any one item: "2010-2014", "Before 2005", "2003 and earlier".
YEARS_HEADING = re.compile(
    r"(?i)\W*(?:(?:before|prior to|pre|until|since|up to|~|〜|～|-)\W*(?:19|20)\d\d\W*年?"
    r"|(?:19|20)\d\d\s*年?度?\s*(?:s|[-–—~〜～/]\s*(?:\d{4}|[^\W\d]*)年?|(?:and|&|or) \w+|以前|以降|之前))\W*"
)
#: What opens a remark after a heading on its line: "Papers (* equal contribution)", "Publications: see also my CV".
REMARK = re.compile(r"[(（\[:：]")
WORD_END = re.compile(r"\w\w")
EMPHASIS = Style.BOLD | Style.LARGE | Style.UNDERLINE | Style.COLOURED
#: Ranks of headings without <h1> to <h6>. They are below those six, and a bare year is lowest.
STYLED, PLAIN, YEAR = 7, 8, 9
MAX_HEADING_LENGTH = 90


class Heading(NamedTuple):
    line: int
    text: str
    rank: int
    kinds: frozenset[str]
    year: int | None
    is_date: bool


Stack = tuple[Heading, ...]


def find_headings(lines: Sequence[Line]) -> list[Heading | None]:
    """Return a `Heading` for each line that is one, and None for each other line."""
    return [_parse_heading(line, number) for number, line in enumerate(lines)]


def _parse_heading(line: Line, number: int) -> Heading | None:
    first = line.runs[0]
    if first.style & Style.CHROME or len(line.text) > 3 * MAX_HEADING_LENGTH:
        return None
    if not line.heading and (first.style & Style.BUTTON or (first.href and first.href[0] != "#")):
        return None
    if not line.heading and _is_row_of_links(line):
        heading = _parse_introduction(line.text)
    else:
        heading = _parse_text(line.text, line.heading, first.style, len(first.text))
    return heading and Heading(number, *heading[1:])


@lru_cache(maxsize=1 << 13)
def _parse_text(printed: str, level: int, style: int, styled_length: int) -> Heading | None:
    """Return a heading, not yet numbered, if the text is marked up as one, or is short and worded or styled like one.

    `style` is that of its first `styled_length` characters.
    """
    text = printed.replace(ICON, "").strip(" ¶#§:：")
    name = _strip_remark(text)
    if not level and len(name) > MAX_HEADING_LENGTH:
        return _parse_introduction(printed)
    found = words.find_matches("heading", name)
    has_year = "20" in text or "19" in text
    several = YEARS_HEADING.fullmatch(text) if has_year else None
    year = YEAR_HEADING.fullmatch(text) if has_year and not several else None
    if not (found or several or year or level or style & EMPHASIS):
        return _parse_introduction(printed)
    kinds = _heading_kinds(name, found)
    covered = sum(end - start for start, end, _ in found) / (len(name) or 1)
    is_styled = (style & EMPHASIS and 2 * styled_length > len(name)) or name.isupper()
    is_date = bool(several or (year and year.start(1) < 3))
    if level and text:
        rank = level
    elif is_date:
        rank = YEAR
    elif covered >= (0.25 if is_styled else 0.6) and (name == text or kinds & {"publications"} or len(text) < 45):
        rank = STYLED if is_styled else PLAIN
    elif is_styled and styled_length == len(printed) and 2 < len(text) < 50 and style & (Style.BOLD | Style.LARGE):
        rank, kinds = STYLED, frozenset()
    else:
        return _parse_introduction(printed)
    if covered < 0.3 and len(name) > 24:  # a paper's title or a topic that happens to hold a keyword
        kinds &= words.LIST_KINDS if len(name) < 60 else frozenset()
    return Heading(0, text, rank, kinds, int(year[1]) if year and (is_date or kinds) else None, is_date)


def _strip_remark(text: str) -> str:
    for remark in REMARK.finditer(text):
        if WORD_END.match((name := text[: remark.start()].rstrip())[-2:]):
            return name
    return text


def _heading_kinds(name: str, found: list[tuple[int, int, frozenset[str]]]) -> frozenset[str]:
    """Return what a heading lists. "Papers and talks" lists both, but "Conference paper presentations" only talks."""
    if (
        len(found) > 1
        and not name[found[-2][1] : found[-1][0]].strip()
        and found[-1][2] & {"talks", "awards", "service"}
    ):
        found = [match for match in found if match[1] < found[-2][0] - 1 or match is found[-1]]
    return words.merge_kinds(found)


def _parse_introduction(text: str) -> Heading | None:
    """Return a heading for a sentence that introduces a list, such as "Here are some of my recent papers:"."""
    if text[-1] in ":：" and "publications" in words.find_kinds("heading", text[-60:]):
        return Heading(0, text[:-1], PLAIN, frozenset({"publications"}), None, False)
    return None


def _is_row_of_links(line: Line) -> bool:
    return line.text[0] in "[(" and any(run.href for run in line.runs[:2])


def heading_stacks(headings: Sequence[Heading | None], skipped: Container[int] = ()) -> list[Stack]:
    """Return the headings above each line, outermost first. Lines in `skipped` do not count as headings."""
    stack: Stack = ()
    result = []
    for number, heading in enumerate(headings):
        result.append(stack)
        if heading is not None and number not in skipped:
            stack = (*(outer for outer in stack[-8:] if _outranks(outer, heading, stack[-1])), heading)
    return result


def item_headings(above: Sequence[Stack], lines: Sequence[Line], firsts: Sequence[int]) -> Iterator[Stack]:
    """Yield the headings of the items that begin at the lines `firsts`.

    A heading without <h1> to <h6> applies only within the block that it shares with its first item, because it may be
    that item's own label, such as "Work in progress".
    """
    scopes: dict[int, tuple[int, ...]] = {}
    for first in firsts:
        path = lines[first].path
        for heading in above[first]:
            if heading.rank in (STYLED, PLAIN) and heading.line not in scopes:
                scopes[heading.line] = path[: lines[first].shared_depth(lines[heading.line])]
        yield tuple(h for h in above[first] if path[: len(block := scopes.get(h.line, ()))] == block)


def section_kinds(stack: Sequence[Heading]) -> frozenset[str]:
    """Return the kinds of the nearest heading that has a keyword."""
    return heading.kinds if (heading := keyword_heading(stack)) else words.NO_KINDS


def keyword_heading(stack: Sequence[Heading]) -> Heading | None:
    for heading in reversed(stack):
        if heading.kinds:
            return heading
    return None


def section_and_year(stack: Sequence[Heading]) -> tuple[str | None, int | None]:
    """Return the text of the nearest heading that is no date, and the year of the nearest that has a date."""
    section = next((heading.text for heading in reversed(stack) if not heading.is_date), None)
    return section, next((heading.year for heading in reversed(stack) if heading.year or heading.is_date), None)


def group_by_headings(above: Sequence[Stack]) -> tuple[list[Stack], list[int]]:
    """Group consecutive lines that have the same headings. Return each group's headings, and its number of lines."""
    firsts = [number for number, stack in enumerate(above) if not number or stack is not above[number - 1]]
    return [above[first] for first in firsts], [stop - start for start, stop in pairwise([*firsts, len(above)])]


def _outranks(outer: Heading, inner: Heading, last: Heading) -> bool:
    if inner.is_date and not outer.is_date and not outer.rank < min(inner.rank, STYLED):
        # A year of the same rank stays inside a section that starts with a year, but ends one such as "In press".
        is_divided = last.is_date and last.line > outer.line and outer.rank <= inner.rank
        return is_divided or inner.line - outer.line <= 2 or bool(outer.kinds & {"publications"})
    if outer.is_date and not inner.is_date and not inner.kinds and inner.rank >= STYLED:
        return True  # a bold remark does not end a year
    return outer.rank < inner.rank
