"""Finds the headings, banners and links of an HTML page without building its lines."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pubwatch.page.facts import BREAK, Outline, WrittenLink

BANNERS = "h1, .navbar-brand, .site-title, .site-name, .brand, .author__name, #name, header h2"
EMPHASIZED = "h1, h2, h3, h4, h5, h6, b, strong, dt, th, summary, font, u"
LABELS = "h1, h2, h3, h4, h5, b, strong, dt, summary"
BIB_LINKS = "a[href*='.bib'], link[href*='.bib'], bibtex[src]"
NOT_MAIN_TEXT = ["nav", "footer", "a", "button", "noscript"]
COUNTED_TAGS = {"links": "a", "images": "img", "list items": "li", "frames": "frame"}
COPYRIGHT = re.compile(r"©[^\n]{0,100}")
MAX_BANNERS, MAX_LABELS, MAX_MENU_LINKS, MAX_ANCHORS, MAX_ORCID_LINKS = 3, 100, 60, 300, 50
#: A copyright notice is looked for in this many characters at the end of the source.
FOOTER_LENGTH = 5000


class HtmlOutline(Outline):
    def __init__(self, html: str, tree: LexborHTMLParser) -> None:
        self._html, self._tree = html, tree

    @cached_property
    def banners(self) -> Sequence[str]:
        return [" ".join(node.text(separator=" ").split()) for node in self._tree.css(BANNERS)[:MAX_BANNERS]]

    @cached_property
    def emphasized(self) -> Sequence[str]:
        return [node.text().strip() for node in self._tree.css(EMPHASIZED)]

    @cached_property
    def labels(self) -> Sequence[str]:
        return [node.text() for node in self._label_nodes]

    @cached_property
    def menu(self) -> Sequence[str]:
        return [node.text().strip() for node in self._tree.css("a[href]")[:MAX_MENU_LINKS]]

    @cached_property
    def anchors(self) -> Sequence[WrittenLink]:
        return [WrittenLink(_href(node), node.text()) for node in self._tree.tags("a")[:MAX_ANCHORS]]

    @cached_property
    def orcid_links(self) -> Sequence[WrittenLink]:
        nodes = self._tree.css('a[href*="orcid.org"]')[:MAX_ORCID_LINKS]
        return [WrittenLink(_href(node), node.text(), _text_before(node)) for node in nodes]

    @cached_property
    def bib_links(self) -> Sequence[WrittenLink]:
        nodes = self._tree.css(BIB_LINKS) if ".bib" in self._html else []
        hrefs = ((_href(node) or node.attrs.get("src") or "", node) for node in nodes)
        return [WrittenLink(href, node.text()) for href, node in hrefs if ".bib" in href.lower()]

    @cached_property
    def embeds(self) -> Sequence[WrittenLink]:
        nodes = (node.attrs for node in self._tree.css("embed[src], object[data]"))
        return [WrittenLink(each.get("src") or each.get("data") or "", each.get("title") or "") for each in nodes]

    @cached_property
    def copyright(self) -> str:
        footer = self._html.rpartition("<footer")[2].replace("&copy;", "©")[-FOOTER_LENGTH:]
        return "".join(COPYRIGHT.findall(footer)[-1:])

    @cached_property
    def separated_text(self) -> str:
        body = self._tree.body
        return body.text(separator=BREAK, strip=True, skip_empty=True) if body else ""

    def take_main_text(self) -> str:
        self.__dict__.pop("_label_nodes", None)  # some of these nodes are about to be freed
        self._tree.strip_tags(NOT_MAIN_TEXT, recursive=True)
        return self._tree.body.text(separator=" ") if self._tree.body else ""

    @cached_property
    def counts(self) -> Mapping[str, int]:
        return {name: len(self._tree.tags(tag)) for name, tag in COUNTED_TAGS.items()}

    def headings(self, levels: Sequence[int], limit: int, separator: str = "") -> list[str]:
        nodes = self._tree.css(", ".join(f"h{level}" for level in levels))
        return [node.text(separator=separator) for node in nodes[:limit]]

    def hrefs_containing(self, *fragments: str) -> list[str]:
        return list(map(_href, self._tree.css(", ".join(f"a[href*={fragment} i]" for fragment in fragments))))

    def is_label_linked(self, index: int) -> bool:
        node = self._label_nodes[index]
        inner, outer = node.css_first("a[href]:not([href^='#'])"), node.parent
        return bool(inner or (outer and outer.tag == "a" and "href" in outer.attrs))

    @cached_property
    def _label_nodes(self) -> list[LexborNode]:
        return self._tree.css(LABELS)[:MAX_LABELS]


def _href(node: LexborNode) -> str:
    return node.attrs.get("href") or ""


def _text_before(link: LexborNode) -> str:
    node = link.prev
    if node and not (node.text_content or "x").strip():
        node = node.prev
    return node.text() if node and node.tag in ("-text", "span", "b", "strong", "em", "i", "u") else ""
