"""Read a page's lines and links, each with the section that it is in and the name that it follows."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from pubwatch.discovery.department.wording import has_keyword, is_directory_label, is_others_label, parse_name
from pubwatch.page import ICON, Line, Page, Run, Style
from pubwatch.text import words

#: Where a link is: in a menu, or under a heading for members, for other people, or for papers and news.
LinkPlace = Literal["menu", "members", "others", "works", ""]
WORKS = words.LIST_KINDS | {"news", "talks"}
MAX_HEADING_LENGTH = 40
#: Job titles that would otherwise pass for a name, such as "Senior Research Engineer".
POSITION = re.compile(r"\b(assistant|associate|senior|junior|engineer|manager|director|head|chair|student)\b", re.I)


class PageLink(NamedTuple):
    url: str
    text: str
    place: LinkPlace
    #: The most recent name printed before or in the link, and its line number. An entry's links share both.
    person: str | None = None
    line: int = 0


class PlacedLine(NamedTuple):
    line: Line
    place: LinkPlace
    #: What it starts with, if that is written like a name.
    name: str | None
    #: Whether it is a heading that names a group of people or works.
    is_group_label: bool
    links: tuple[PageLink, ...]


def read_lines(page: Page) -> Iterator[PlacedLine]:
    followable = {link.url for link in page.links}
    sections: dict[int, LinkPlace] = {}
    person, person_line = None, 0
    for number, line in enumerate(page.lines):
        text, is_group_label = _label(line.runs), False
        if name := _parse_person(text):
            person, person_line = name, number
        elif level := _heading_level(line):
            sections = {depth: place for depth, place in sections.items() if depth < level}
            sections[level] = _classify_heading(text)
            is_group_label = bool(sections[level])
        places = [place for place in sections.values() if place]
        section: LinkPlace = "others" if "others" in places else places[-1] if places else ""
        links = []
        for href, group in groupby(line.runs, lambda run: run.href):
            runs = list(group)
            if href and (url := (page.resolve(href) or "").partition("#")[0]) in followable:
                label = _label(runs) or runs[0].label
                place = "menu" if runs[0].style & Style.CHROME else section
                links.append(PageLink(url, label, place, parse_name(label) or person, person_line))
        yield PlacedLine(line, "menu" if _is_chrome(line) else section, name, is_group_label, tuple(links))


def _parse_person(text: str) -> str | None:
    return name if (name := parse_name(text)) and not POSITION.search(name) else None


def _label(runs: Sequence[Run]) -> str:
    """Return the text of the runs, or the first alone if it is a name: cards set name and position apart by style."""
    texts = [run.text.replace(ICON, " ") for run in runs]
    first = next(filter(None, map(str.strip, texts)), "")
    return first if parse_name(first) else "".join(texts).strip()


def _is_chrome(line: Line) -> bool:
    return all(run.style & Style.CHROME for run in line.runs)


def _heading_level(line: Line) -> int:
    """Return a line's heading level, or 0. A short line that names a group of people has the lowest level.

    That line is bold, or else says nothing but "Alumni" or "Former members".
    """
    if _is_chrome(line) or line.heading:
        return 0 if _is_chrome(line) else line.heading
    if len(line.text) > MAX_HEADING_LENGTH or any(run.href for run in line.runs):
        return 0
    kind, is_bold = _classify_heading(line.text), all(run.style & Style.BOLD for run in line.runs)
    return 7 if (is_bold and kind in ("members", "others")) or (kind == "others" and is_others_label(line.text)) else 0


def _classify_heading(heading: str) -> LinkPlace:
    if has_keyword("others", heading):
        return "others"
    if is_directory_label(heading):
        return "members"
    return "works" if words.find_kinds("heading", heading) & WORKS else ""
