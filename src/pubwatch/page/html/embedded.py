"""Collects the metadata in an HTML page. For a page without any, that costs a few searches of its source."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pubwatch.page.facts import Embedded
from pubwatch.page.html.tags import BLOCKS

#: "@" as plain text, as an entity and in a data: URL. They are searched one by one, since a literal is quick to find.
AT_SIGNS = ("@", "&#0?64;", "&#x40;", "%40")
#: An escaped line end or quote, which shows that BibTeX is inside a JavaScript or JSON string.
IN_STRING = re.compile(r',(?:\\r)?\\n|= ?\\"|\\\\\S')
ESCAPE = re.compile(r"""\\(?:u([\da-fA-F]{4})|([nrt])|([\\"'`/]))""")
PUBLICATION_TYPE = re.compile(r"schema\.org/(?:\w*ScholarlyArticle|Book|Chapter|Thesis|Report|Periodical|Publication)")
#: The attribute that holds a microdata property's value, where the element's text does not.
VALUE_ATTRIBUTES = {"a": "href", "link": "href", "time": "datetime", "data": "value"}
TEXT_PROPERTIES = frozenset({"name", "headline", "author", "editor", "isPartOf", "publisher"})
IGNORED_PROPERTIES = frozenset({"text", "articleBody", "description", "abstract"})


class HtmlEmbedded(Embedded):
    def __init__(self, html: str, tree: LexborHTMLParser) -> None:
        """Call this while the tree still has its scripts."""
        self._html, self._tree = html, tree
        scripts = ((node.attrs.get("type"), node) for node in tree.tags("script"))
        self._data_scripts = [(kind, node.text()) for kind, node in scripts if kind and "javascript" not in kind]

    @property
    def data_scripts(self) -> Sequence[tuple[str, str]]:
        return self._data_scripts

    @cached_property
    def coins(self) -> Sequence[str]:
        nodes = self._tree.css(".Z3988[title]") if "Z3988" in self._html else []
        return [node.attrs.get("title") or "" for node in nodes]

    @cached_property
    def citation_tags(self) -> Sequence[tuple[str, str]]:
        nodes = self._tree.css('meta[name^="citation_" i]') if "citation_title" in self._html else []
        return [(node.attrs.get("name") or "", node.attrs.get("content") or "") for node in nodes]

    @cached_property
    def microdata(self) -> Sequence[dict[str, Any]]:
        body = self._tree.body
        return [_read_microdata(body)] if body and PUBLICATION_TYPE.search(self._html) else []

    @cached_property
    def author(self) -> str:
        return self._content('meta[name="author" i]')

    @cached_property
    def site_name(self) -> str:
        return self._content('meta[property="og:site_name"]')

    def bibtex_text(self, entry_types: str) -> str:
        starts = [re.compile(rf"{at}(?i:{entry_types})") for at in AT_SIGNS]
        return "".join(_all_texts(self._html, starts[0])) if any(each.search(self._html) for each in starts) else ""

    def _content(self, selector: str) -> str:
        node = self._tree.css_first(selector)
        return (node.attrs.get("content") or "") if node else ""


def _all_texts(html: str, entry_start: re.Pattern[str]) -> Iterator[str]:
    """Yield every text in order, those of scripts and form fields too, and each attribute that holds BibTeX."""
    # A template's content is not part of the tree, unless it is parsed as an unknown element.
    root = LexborHTMLParser(html.replace("<template", "<x-template").replace("</template", "</x-template")).root
    for node in root.traverse(include_text=True) if root else ():
        if node.is_text_node:
            text = (node.text_content or "").replace("\xa0", " ")
            yield _unescape(text) if "\\" in text and node.parent and node.parent.tag == "script" else text
        elif node.is_element_node:
            if node.tag == "br" or node.tag in BLOCKS:
                yield "\n"
            for value in filter(None, node.attributes.values()):
                if entry_start.search(text := unquote(value) if value.startswith("data:") else value):
                    yield f"\n{_unescape(text)}\n"


def _unescape(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else " " if escape[2] else escape[3]

    return ESCAPE.sub(character, text) if IN_STRING.search(text) else text


def _read_microdata(body: LexborNode) -> dict[str, Any]:
    """Return one item for the page. Items that are no other item's property are under its "about"."""
    top: dict[str, Any] = {}
    stack = [(body, top)]
    while stack:
        node, parent = stack.pop()
        attributes = node.attributes
        names = (attributes.get("itemprop") or "").split()
        item = {"@type": attributes.get("itemtype")} if "itemscope" in attributes else None
        for name in names or (["about"] if item else []):
            if item or not (name in IGNORED_PROPERTIES or name.startswith("@")):
                parent.setdefault(name.lstrip("@"), []).append(item or _property_value(node, name))
        stack += [(child, item or parent) for child in reversed(list(node.iter())) if child.is_element_node]
    return top


def _property_value(node: LexborNode, name: str) -> str:
    attribute = None if name in TEXT_PROPERTIES else VALUE_ATTRIBUTES.get(node.tag or "")
    return node.attrs.get("content") or node.attrs.get(attribute or "content") or node.text()
