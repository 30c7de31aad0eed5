"""What is kept of a page of a department: its sketch, and each link with what the page says around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from pubwatch.crawl.scope import FOLDER_PAGE, PAGE_EXTENSION
from pubwatch.discovery.department.wording import AFTER_NAME, name_in, names_directory, says
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.homepages.sketching import sketch_of
from pubwatch.fetch import page_key
from pubwatch.fetch.fetcher import Response
from pubwatch.lists.owner import owner_of
from pubwatch.page import ICON, Line, Link, Page, Run, Style
from pubwatch.text import words

#: Where a link stands: in a menu, or under a heading for members, for other people, or for papers and news.
Place = Literal["menu", "members", "others", "works", ""]
WORKS = words.LIST_KINDS | {"news", "talks"}
LONGEST_HEADING = 40
#: A table's cell that holds only a name may also be a caption: "Ana Lima", but not "Senior Research Engineer".
POSITION = re.compile(r"\b(assistant|associate|senior|junior|engineer|manager|director|head|chair|student)\b", re.I)


class Mention(NamedTuple):
    url: str
    text: str
    place: Place
    #: The last name printed before or in the link, and the number of its line. One entry's links share both.
    person: str | None = None
    line: int = 0


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    sketch: Sketch
    mentions: tuple[Mention, ...]
    #: Its frames, and where it refreshes to.
    parts: tuple[Link, ...]
    #: Its title, its first heading or its address calls it a directory.
    is_titled_directory: bool
    owner: str | None


def visit_of(response: Response, method: Method) -> Visit:
    """Raises `LimitError`."""
    page = Page(response.body, response.url, response.content_type)
    owner = owner_of(page)
    mentions = list(_mentions(page))
    placed = {mention.url for mention in mentions}
    mentions += [Mention(url, link.text, "") for link in page.links if (url := link.url) not in placed]
    heading = next((line.text for line in page.lines if line.heading == 1), "")
    titles = AFTER_NAME.split(page.title)[0], heading, last_step(response.url)
    is_titled = any(map(names_directory, titles)) and not owner and not name_in(heading)
    parts = tuple(link for link in page.links if link.kind != "link")
    return Visit(response.url, sketch_of(page, response.url, method), tuple(mentions), parts, is_titled, owner)


def last_step(url: str) -> str:
    """The words of "/about/our-team/index.php" that name the page: "our team". With a query, it is the query's page."""
    _, path, query = page_key(url)
    steps = [step for step in path.split("/") if not FOLDER_PAGE.fullmatch(step)]
    return re.sub("[-_]", " ", PAGE_EXTENSION.sub("", steps[-1])) if steps and not query else ""


def _mentions(page: Page) -> Iterator[Mention]:
    followable = {link.url for link in page.links}
    sections: dict[int, Place] = {}
    person, person_line = None, 0
    for number, line in enumerate(page.lines):
        text = _label(line.runs)
        if (name := name_in(text)) and not POSITION.search(name):
            person, person_line = name, number
        elif level := _level(line):
            sections = {depth: place for depth, place in sections.items() if depth < level}
            sections[level] = _place(text)
        places = [place for place in sections.values() if place]
        section: Place = "others" if "others" in places else places[-1] if places else ""
        for href, group in groupby(line.runs, lambda run: run.href):
            runs = list(group)
            if href and (url := (page.resolve(href) or "").partition("#")[0]) in followable:
                label = _label(runs) or runs[0].label
                place = "menu" if runs[0].style & Style.CHROME else section
                yield Mention(url, label, place, name_in(label) or person, person_line)


def _label(runs: Sequence[Run]) -> str:
    """Their text. A card sets a name and a position apart only by style, and then it is the name."""
    texts = [run.text.replace(ICON, " ") for run in runs]
    first = next(filter(None, map(str.strip, texts)), "")
    return first if name_in(first) else "".join(texts).strip()


def _level(line: Line) -> int:
    """A short bold line that names a kind of people is the lowest kind of heading."""
    if all(run.style & Style.CHROME for run in line.runs):
        return 0
    is_bold = len(line.text) <= LONGEST_HEADING and all(run.style & Style.BOLD and not run.href for run in line.runs)
    return line.heading or (7 if is_bold and _place(line.text) in ("members", "others") else 0)


def _place(heading: str) -> Place:
    if says("others", heading):
        return "others"
    if names_directory(heading):
        return "members"
    return "works" if words.kinds_in("heading", heading) & WORKS else ""
