"""Finds the links of an HTML page and resolves them."""

import re
from functools import lru_cache
from typing import Literal

from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser, LexborNode

from pubwatch.page import limits
from pubwatch.page.document import Link

REFRESH_TARGET = re.compile(r"""[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)  # 0; URL='new/'
#: A link that means the same on every page of a folder: "a.html", "../b/", "/c?d=1:2", "https://example.org/".
SAME_IN_FOLDER = re.compile(r"/|https?://|[\w.~][^:]*\Z")
MAX_CACHED_HREF_LENGTH = 300


def find_base_url(tree: LexborHTMLParser, url: str | None) -> str | None:
    """Return the URL that the page's links are relative to."""
    node = next((node for node in tree.tags("base") if "href" in node.attrs), None)
    if node is None or url is None:
        return url
    try:
        base = join_url(url, node.attrs.get("href") or "")
    except ValueError:
        return url
    return base if len(base) <= limits.MAX_URL_LENGTH else url


def find_links(name: str, tree: LexborHTMLParser, base_url: str | None) -> tuple[Link, ...]:
    nodes = tree.css("a[href], area[href], frame, iframe, meta[http-equiv]")
    limits.check_count(name, len(nodes), limits.MAX_LINKS, "links")
    resolver = _Resolver(base_url)
    return tuple(link for node in nodes if (link := _read_link(node, resolver)))


def icon_label(link: LexborNode) -> str:
    """Return the title, alt text or icon name of a link that has no text."""
    nodes = [link, *link.css("img, i, span, svg")[:3]]
    words = (node.attrs.get(name) for node in nodes for name in ("title", "aria-label", "alt", "name"))
    icons = (node.attrs.get("class") or (node.attrs.get("src") or "").rpartition("/")[2][:60] for node in nodes[1:])
    return " ".join(" ".join(filter(None, words)).split()) or " ".join(filter(None, icons))


class _Resolver:
    """Most of a page's links are its site's menu, so results are cached for all pages of a folder or host."""

    def __init__(self, base_url: str | None) -> None:
        self._base, self._folder, self._root = base_url, _web_url(base_url, "./"), _web_url(base_url, "/")

    def resolve(self, href: str) -> str | None:
        if len(href) <= MAX_CACHED_HREF_LENGTH and SAME_IN_FOLDER.match(href):
            shared_base = self._root if href.startswith(("/", "http://", "https://")) else self._folder
            if shared_base:
                return _cached_web_url(shared_base, href)
        return _web_url(self._base, href)


def _read_link(node: LexborNode, resolver: _Resolver) -> Link | None:
    kind: Literal["link", "frame", "refresh"]
    if (tag := node.tag) == "meta":
        is_refresh = (node.attrs.get("http-equiv") or "").lower() == "refresh"
        target = REFRESH_TARGET.search(node.attrs.get("content") or "") if is_refresh else None
        kind, href = "refresh", target[1] if target else None
    elif tag in ("frame", "iframe"):
        kind, href = "frame", node.attrs.get("src")
    else:
        kind, href = "link", node.attrs.get("href")
    if not (url := href and resolver.resolve(href)):
        return None
    text = " ".join(node.text().split()) if kind == "link" else ""
    return Link(url, text or icon_label(node), kind)


def _web_url(base: str | None, href: str) -> str | None:
    try:
        url = href.strip() if base is None else join_url(base, href)
    except ValueError:
        return None
    is_valid = url.startswith(("http://", "https://")) and len(url) <= limits.MAX_URL_LENGTH
    return url.partition("#")[0] if is_valid else None


_cached_web_url = lru_cache(maxsize=4096)(_web_url)
