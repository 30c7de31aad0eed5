"""Summarise a department's page as its sketch and its links, each with its context."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from pubwatch.crawl.scope import FOLDER_PAGE, PAGE_EXTENSION
from pubwatch.discovery.department.wording import AFTER_NAME, has_keyword, is_directory_label, parse_name
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.homepages.sketching import sketch_page
from pubwatch.fetch import page_key
from pubwatch.fetch.fetcher import Response
from pubwatch.lists.owner import find_owner
from pubwatch.page import ICON, Line, Link, Page, Run, Style, read_page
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


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    sketch: Sketch
    mentions: tuple[PageLink, ...]
    #: Its frames and meta refresh targets.
    parts: tuple[Link, ...]
    #: Whether its title, first heading or URL calls it a directory.
    is_titled_directory: bool
    owner: str | None


def read_visit(response: Response, method: Method) -> Visit:
    """Parse a response into a `Visit`. Raises `LimitError`."""
    page = read_page(response.body, response.url, response.content_type)
    owner = find_owner(page)
    mentions = list(_read_links(page))
    seen = {mention.url for mention in mentions}
    mentions += [PageLink(url, link.text, "") for link in page.links if (url := link.url) not in seen]
    heading = next((line.text for line in page.lines if line.heading == 1), "")
    titles = AFTER_NAME.split(page.title)[0], heading, page_name(response.url)
    is_titled = any(map(is_directory_label, titles)) and not owner and not parse_name(heading)
    parts = tuple(link for link in page.links if link.kind != "link")
    return Visit(response.url, sketch_page(page, response.url, method), tuple(mentions), parts, is_titled, owner)


def page_name(url: str) -> str:
    """Return the words that name a page: "our team" for "/about/our-team/index.php", and "" if there is a query."""
    _, path, query = page_key(url)
    steps = [step for step in path.split("/") if not FOLDER_PAGE.fullmatch(step)]
    return re.sub("[-_]", " ", PAGE_EXTENSION.sub("", steps[-1])) if steps and not query else ""


def _read_links(page: Page) -> Iterator[PageLink]:
    followable = {link.url for link in page.links}
    sections: dict[int, LinkPlace] = {}
    person, person_line = None, 0
    for number, line in enumerate(page.lines):
        text = _label(line.runs)
        if (name := parse_name(text)) and not POSITION.search(name):
            person, person_line = name, number
        elif level := _heading_level(line):
            sections = {depth: place for depth, place in sections.items() if depth < level}
            sections[level] = _classify_heading(text)
        places = [place for place in sections.values() if place]
        section: LinkPlace = "others" if "others" in places else places[-1] if places else ""
        for href, group in groupby(line.runs, lambda run: run.href):
            runs = list(group)
            if href and (url := (page.resolve(href) or "").partition("#")[0]) in followable:
                label = _label(runs) or runs[0].label
                place = "menu" if runs[0].style & Style.CHROME else section
                yield PageLink(url, label, place, parse_name(label) or person, person_line)


def _label(runs: Sequence[Run]) -> str:
    """Return the text of the runs, or the first alone if it is a name: cards set name and position apart by style."""
    texts = [run.text.replace(ICON, " ") for run in runs]
    first = next(filter(None, map(str.strip, texts)), "")
    return first if parse_name(first) else "".join(texts).strip()


def _heading_level(line: Line) -> int:
    """Return a line's heading level, or 0. A short bold line that names a group of people has the lowest level."""
    if all(run.style & Style.CHROME for run in line.runs):
        return 0
    is_bold = len(line.text) <= MAX_HEADING_LENGTH and all(run.style & Style.BOLD and not run.href for run in line.runs)
    return line.heading or (7 if is_bold and _classify_heading(line.text) in ("members", "others") else 0)


def _classify_heading(heading: str) -> LinkPlace:
    if has_keyword("others", heading):
        return "others"
    if is_directory_label(heading):
        return "members"
    return "works" if words.find_kinds("heading", heading) & WORKS else ""
