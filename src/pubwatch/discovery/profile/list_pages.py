"""Finds the pages that a homepage presents as its researcher's publications."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from urllib.parse import unquote, urlsplit

from ahocorasick_rs import AhoCorasick

from pubwatch.fetch.media import OTHER_FILE
from pubwatch.lists.classify.features import MAX_ANCHOR_LENGTH, link_score
from pubwatch.page import Page, limits
from pubwatch.page.facts import BREAK
from pubwatch.text import words
from pubwatch.text.titles import letters_only

MAX_LISTS, MAX_LINKS = 5, 300
MIN_LINK_SCORE = 0.9
#: A file that is a list whatever its link says: "pubs.html", "/publications/".
LIST_FILE = re.compile(r"(^|/)(my|all)?(publications?|pubs|publist|papers)(/|/index\.\w+|\.\w+)?$", re.IGNORECASE)
#: A mail address or a phone number: "li@example.org", "?tel=", "555-555-0100".
CONTACT = re.compile(r"[^/]@|[\[(]at[\])]|\b(e?mail|tel|phone|fax)[=:]|\+\d{7}|\d{2}\)?[-. +]\d{3,4}[-. +]\d{4}", re.I)
SECTIONS = frozenset({"publications", "article", "preprint"})


def find_list_pages(page: Page, name: str | None) -> tuple[str, ...]:
    """Return the lists that the page links to, followed by the page itself if it has a section of publications."""
    links = page.outline.anchors
    texts = [link.text for link in links]
    worded = [(links[place].href, text) for place, text in _find_list_names(texts)]
    urls = [url for href, text in worded if (url := _target(page, href)) and link_score(text, url) >= MIN_LINK_SCORE]
    urls = list(dict.fromkeys(urls or _list_files(page)))
    if urls and not words.keywords("owner", "members").isdisjoint(text.strip().lower() for text in texts):
        urls = [url for url in urls if not _is_group_list(url, page.url or "", name or "")]
    del urls[MAX_LISTS - 1 :]
    if page.url and page.url not in urls and _has_section(page) and _is_page(page.url):
        urls.append(page.url)
    return tuple(urls)


def _list_files(page: Page) -> Iterator[str]:
    for href in page.outline.hrefs_containing("pub", "papers")[:MAX_LINKS]:
        if "//" not in href and LIST_FILE.search(href) and (url := _target(page, href)):
            yield url


def _find_list_names(texts: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the index and text of each short text with a word for publications. All are searched in one pass."""
    joined = BREAK.join(texts).lower()
    place, at, last = 0, 0, None
    for _, start, _ in _automaton().find_matches_as_indexes(joined):
        place, at = place + joined.count(BREAK, at, start), start
        if place != last and len(text := " ".join(texts[place].split())) <= MAX_ANCHOR_LENGTH:
            yield place, text
        last = place


@cache
def _automaton() -> AhoCorasick:
    articles = (word for word in words.keywords("heading", "article") if word.endswith(("articles", "papers")))
    return AhoCorasick(sorted({*words.keywords("heading", "publications"), *articles}))


def _target(page: Page, href: str) -> str | None:
    url = (page.resolve(href) or "").partition("#")[0] if href else ""
    return url if _is_page(url) else None


@lru_cache(maxsize=1024)
def _is_page(url: str) -> bool:
    if not url.startswith(("http://", "https://")) or len(url) > limits.MAX_URL_LENGTH:
        return False
    return not (OTHER_FILE.search(url.partition("?")[0]) or CONTACT.search(unquote(unquote(url))))


def _is_group_list(url: str, home: str, name: str) -> bool:
    """Return whether a list on a group's site is outside the member's folder and lacks their name in its URL."""
    there, here = urlsplit(url), urlsplit(home)
    if there.netloc != here.netloc or there.path.startswith(here.path.rpartition("/")[0] + "/"):
        return False
    address = letters_only(unquote(there.path + there.query))
    return not any(len(word) > 2 and word in address for word in map(letters_only, name.split()))


def _has_section(page: Page) -> bool:
    named = (place for place, text in _find_list_names(page.outline.labels) if _names_section(text))
    return not all(map(page.outline.is_label_linked, named))


@lru_cache(maxsize=8192)
def _names_section(text: str) -> bool:
    found = words.find_matches("heading", text) if len(text.split()) <= 5 else []
    return any("publications" in kinds or (kinds & SECTIONS and " " in text[a:b]) for a, b, kinds in found)
