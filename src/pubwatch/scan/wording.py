"""Reads what a page says about itself: that it has moved, or that it only stands in for the real page."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise

from pubwatch.page import Line, Page
from pubwatch.text import words
from pubwatch.text.patterns import PhrasePattern

MAX_NEW_ADDRESSES = 3
#: A longer line is a paragraph about something else.
MAX_NOTICE_CHARACTERS = 600
#: The most text that a challenge or a login wall has, and that a placeholder has.
MAX_WALL_CHARACTERS, MAX_PLACEHOLDER_CHARACTERS = 600, 200
PASSWORD_FIELD = re.compile(rb"""type\s*=\s*["']?password""", re.IGNORECASE)


def find_new_addresses(page: Page) -> tuple[str, ...]:
    """Return the addresses to which the page says that it has moved, the likeliest first."""
    if not _pattern("moved").may_match("\n".join([line.text for line in page.lines])):
        return ()
    known = {link.url for link in page.links} - {page.url}
    urls = ((page.resolve(href) or "").partition("#")[0] for href in _find_notice_links(page))
    return tuple(islice(dict.fromkeys(url for url in urls if url in known), MAX_NEW_ADDRESSES))


def is_stand_in(page: Page, body: bytes, *, is_entry: bool, is_sought: bool, has_owner: bool) -> bool:
    """Return whether a page without a list is a bot challenge, a login wall or a placeholder.

    "Publications: coming soon" on a student's site is none of these: the papers that follow it are new.
    """
    text = " ".join(page.text.split(maxsplit=MAX_WALL_CHARACTERS // 2))  # more words than that are too long anyway
    if len(text) > MAX_WALL_CHARACTERS:
        return False
    has_login = bool(PASSWORD_FIELD.search(body))
    if has_login and not (is_entry or is_sought):
        return False  # the site's own login page, which hides no list
    said = f"{page.title} {text}"
    if _pattern("blocked").search(said):
        return True
    if has_owner:
        return False
    is_blank = not (text or page.links)
    is_brief = len(text) <= MAX_PLACEHOLDER_CHARACTERS
    return has_login or is_blank or (is_entry and is_brief and bool(_pattern("placeholder").search(said)))


def _find_notice_links(page: Page) -> Iterator[str]:
    """Yield the links in and after the wording, then those before it, or else those of the next line."""
    for line, below in pairwise([*page.lines, None]):
        if line and len(line.text) <= MAX_NOTICE_CHARACTERS and (found := _pattern("moved").search(line.text)):
            links = sorted(_locate_links(line), key=lambda link: link[0] <= found.start())
            yield from (href for _, href in links or (_locate_links(below) if below else ()))


def _locate_links(line: Line) -> Iterator[tuple[int, str]]:
    """Yield where each link of a line ends, and its target."""
    end = 0
    for run in line.runs:
        end += len(run.text)
        if run.href:
            yield end, run.href


@cache
def _pattern(kind: str) -> PhrasePattern:
    """Match whole words, except in the scripts without spaces."""
    phrases = [phrase for lists in words.load("notices").values() for phrase in lists[kind]]
    spaced: list[str] = []
    unspaced: list[str] = []
    for phrase in phrases:
        (unspaced if phrase[0] >= words.UNSPACED else spaced).append(re.escape(phrase))
    return PhrasePattern(re.compile(rf"\b(?:{'|'.join(spaced)})\b|{'|'.join(unspaced)}", re.IGNORECASE), phrases)
