"""Summarise a department's page as its sketch, its links and the people whom it names."""

import re
from dataclasses import dataclass

from pubwatch.crawl.scope import FOLDER_PAGE, PAGE_EXTENSION
from pubwatch.discovery.department.links import PageLink, read_lines
from pubwatch.discovery.department.names import ListedName, read_names
from pubwatch.discovery.department.wording import AFTER_NAME, is_directory_label, parse_name
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.homepages.sketching import sketch_page
from pubwatch.fetch import page_key
from pubwatch.fetch.fetcher import Response
from pubwatch.lists.owner import find_owner
from pubwatch.page import Link, read_page
from pubwatch.scan.reading import read_response
from pubwatch.scan.state import Hints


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
    title: str
    #: The name that its metadata give to the whole site.
    site_name: str
    names: tuple[ListedName, ...]
    #: Whether a check that starts here would find a publication list on it.
    is_list: bool
    #: Whether such a check would go on to a file, such as a .bib file or a script's data.
    has_files: bool


def read_visit(response: Response, method: Method) -> Visit:
    """Parse a response into a `Visit`. Raises `LimitError`."""
    read = None if method.rough else read_response(response, Hints(is_entry=True), is_sought=False)
    page = read.page if read else read_page(response.body, response.url, response.content_type)
    owner, lines = find_owner(page), list(read_lines(page))
    mentions = [link for line in lines for link in line.links]
    seen = {mention.url for mention in mentions}
    mentions += [PageLink(url, link.text, "") for link in page.links if (url := link.url) not in seen]
    heading = next((line.text for line in page.lines if line.heading == 1), "")
    titles = AFTER_NAME.split(page.title)[0], heading, page_name(response.url)
    return Visit(
        response.url,
        sketch_page(page, response.url, method),
        tuple(mentions),
        parts=tuple(link for link in page.links if link.kind != "link"),
        is_titled_directory=any(map(is_directory_label, titles)) and not owner and not parse_name(heading),
        owner=owner,
        title=page.title,
        site_name=page.embedded.site_name,
        names=read_names(lines),
        is_list=bool(read and read.state.verdict.index),
        has_files=bool(read and read.state.files),
    )


def page_name(url: str) -> str:
    """Return the words that name a page: "our team" for "/about/our-team/index.php", and "" if there is a query."""
    _, path, query = page_key(url)
    steps = [step for step in path.split("/") if not FOLDER_PAGE.fullmatch(step)]
    return re.sub("[-_]", " ", PAGE_EXTENSION.sub("", steps[-1])) if steps and not query else ""
