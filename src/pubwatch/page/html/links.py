"""Finds the links of an HTML page and resolves them."""

import re
from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pubwatch.page import limits
from pubwatch.page.addresses import resolve_address
from pubwatch.page.document import Link

REFRESH_TARGET = re.compile(r"""[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)  # 0; URL='new/'


def find_base_url(tree: LexborHTMLParser, url: str | None) -> str | None:
    """Return the URL that the page's links are relative to."""
    node = next((node for node in tree.tags("base") if "href" in node.attrs), None)
    if node is None or url is None:
        return url
    base = resolve_address(url, node.attrs.get("href") or "")
    return base if base and len(base) <= limits.MAX_URL_LENGTH else url


def find_links(name: str, tree: LexborHTMLParser, base_url: str | None) -> tuple[Link, ...]:
    nodes = tree.css("a[href], area[href], frame, iframe, meta[http-equiv]")
    limits.check_count(name, len(nodes), limits.MAX_LINKS, "links")
    return tuple(link for node in nodes if (link := _read_link(node, base_url)))


def icon_label(link: LexborNode) -> str:
    """Return the title, alt text or icon name of a link that has no text."""
    nodes = [link, *link.css("img, i, span, svg")[:3]]
    words = (node.attrs.get(name) for node in nodes for name in ("title", "aria-label", "alt", "name"))
    icons = (node.attrs.get("class") or (node.attrs.get("src") or "").rpartition("/")[2][:60] for node in nodes[1:])
    return " ".join(" ".join(filter(None, words)).split()) or " ".join(filter(None, icons))


def _read_link(node: LexborNode, base_url: str | None) -> Link | None:
    kind: Literal["link", "frame", "refresh"]
    if (tag := node.tag) == "meta":
        is_refresh = (node.attrs.get("http-equiv") or "").lower() == "refresh"
        target = REFRESH_TARGET.search(node.attrs.get("content") or "") if is_refresh else None
        kind, href = "refresh", target[1] if target else None
    elif tag in ("frame", "iframe"):
        kind, href = "frame", node.attrs.get("src")
    else:
        kind, href = "link", node.attrs.get("href")
    if not (url := href and _web_url(base_url, href)):
        return None
    text = " ".join(node.text().split()) if kind == "link" else ""
    return Link(url, text or icon_label(node), kind)


def _web_url(base: str | None, href: str) -> str | None:
    url = href.strip() if base is None else resolve_address(base, href)
    if url and url.startswith(("http://", "https://")) and len(url) <= limits.MAX_URL_LENGTH:
        return url.partition("#")[0]
    return None
