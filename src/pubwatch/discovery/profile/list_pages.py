"""The pages that a homepage presents as its researcher's publications."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from urllib.parse import unquote, urlsplit

from ahocorasick_rs import AhoCorasick
from selectolax.lexbor import LexborNode

from pubwatch.discovery.profile.wording import BREAK
from pubwatch.fetch.media import OTHER_FILE
from pubwatch.lists.classify.features import LONGEST_ANCHOR, promise
from pubwatch.page import Page, limits
from pubwatch.text import words
from pubwatch.text.titles import letters

MOST_LISTS, MOST_LINKS, MOST_HEADINGS = 5, 300, 100
PLAINLY = 0.9
#: A file that is a list whatever its link says: "pubs.html", "/publications/".
LIST_FILE = re.compile(r"(^|/)(my|all)?(publications?|pubs|publist|papers)(/|/index\.\w+|\.\w+)?$", re.IGNORECASE)
#: A mail address or a phone number: "li@example.org", "?tel=", "555-555-0100".
CONTACT = re.compile(r"[^/]@|[\[(]at[\])]|\b(e?mail|tel|phone|fax)[=:]|\+\d{7}|\d{2}\)?[-. +]\d{3,4}[-. +]\d{4}", re.I)
SECTIONS = frozenset({"publications", "article", "preprint"})


def list_pages_of(page: Page, name: str | None) -> tuple[str, ...]:
    """Those that it links to, and last itself if it has such a section."""
    links = page.tree.tags("a")[:MOST_LINKS]
    texts = [link.text() for link in links]
    worded = [(links[place], text) for place, text in _naming_lists(texts)]
    urls = [url for link, text in worded if (url := _target(page, link)) and promise(text, url) >= PLAINLY]
    urls = list(dict.fromkeys(urls or _list_files(page)))
    if urls and not words.keywords("owner", "members").isdisjoint(text.strip().lower() for text in texts):
        urls = [url for url in urls if not _is_of_group(url, page.url or "", name or "")]
    del urls[MOST_LISTS - 1 :]
    if page.url and page.url not in urls and _has_section(page) and _is_page(page.url):
        urls.append(page.url)
    return tuple(urls)


def _list_files(page: Page) -> Iterator[str]:
    for link in page.tree.css("a[href*=pub i], a[href*=papers i]")[:MOST_LINKS]:
        href = link.attrs.get("href") or ""
        if "//" not in href and LIST_FILE.search(href) and (url := _target(page, link)):
            yield url


def _naming_lists(texts: list[str]) -> Iterator[tuple[int, str]]:
    """The short texts that have a word for publications, with their places. One search serves them all."""
    joined = BREAK.join(texts).lower()
    place, at, last = 0, 0, None
    for _, start, _ in _automaton().find_matches_as_indexes(joined):
        place, at = place + joined.count(BREAK, at, start), start
        if place != last and len(text := " ".join(texts[place].split())) <= LONGEST_ANCHOR:
            yield place, text
        last = place


@cache
def _automaton() -> AhoCorasick:
    articles = (word for word in words.keywords("heading", "article") if word.endswith(("articles", "papers")))
    return AhoCorasick(sorted({*words.keywords("heading", "publications"), *articles}))


def _target(page: Page, link: LexborNode) -> str | None:
    href = link.attrs.get("href")
    url = (page.resolve(href) or "").partition("#")[0] if href else ""
    return url if _is_page(url) else None


@lru_cache(maxsize=1024)
def _is_page(url: str) -> bool:
    if not url.startswith(("http://", "https://")) or len(url) > limits.MAX_URL_LENGTH:
        return False
    return not (OTHER_FILE.search(url.partition("?")[0]) or CONTACT.search(unquote(unquote(url))))


def _is_of_group(url: str, home: str, name: str) -> bool:
    """Whether a list on a group's site lies outside the member's folder, and does not bear their name."""
    there, here = urlsplit(url), urlsplit(home)
    if there.netloc != here.netloc or there.path.startswith(here.path.rpartition("/")[0] + "/"):
        return False
    address = letters(unquote(there.path + there.query))
    return not any(len(word) > 2 and word in address for word in map(letters, name.split()))


def _has_section(page: Page) -> bool:
    nodes = page.tree.css("h1, h2, h3, h4, h5, b, strong, dt, summary")[:MOST_HEADINGS]
    named = (nodes[place] for place, text in _naming_lists([node.text() for node in nodes]) if _names_section(text))
    return not all(map(_is_link, named))


def _is_link(heading: LexborNode) -> bool:
    inner, outer = heading.css_first("a[href]:not([href^='#'])"), heading.parent
    return bool(inner or (outer and outer.tag == "a" and "href" in outer.attrs))


@lru_cache(maxsize=8192)
def _names_section(text: str) -> bool:
    found = words.matches("heading", text) if len(text.split()) <= 5 else []
    return any("publications" in kinds or (kinds & SECTIONS and " " in text[a:b]) for a, b, kinds in found)
