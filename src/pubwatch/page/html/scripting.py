"""Finds signs in the markup that JavaScript would add content to a page."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from pubwatch.page.facts import Scripting

#: A script that runs, rather than one that holds data: `<script src="a.js">`.
SCRIPT = re.compile(r"<script\b(?![^<>]{0,200}json)", re.IGNORECASE)
#: A script that draws a list: `<script src="https://bibbase.org/show?bib=...">`.
WIDGET = re.compile(r"<script\b[^<>]{0,300}(bibbase\.org|bibtex[_-]?js|bib-list|publications?\.js)", re.IGNORECASE)
#: The id or class of the element that a script fills: "publications", "pub-list", "bibtex_display".
PLACEHOLDER = re.compile(r"(?<![a-z])(pubs?|publist|publications?|papers|bib|bibtex|bibliography)(?![a-z])", re.I)
#: An element still counts as empty with a short text such as "Loading".
MAX_EMPTY_WORDS, MAX_EMPTY_LENGTH = 3, 399
MAX_NOSCRIPTS = 5
#: An attribute that names a file to load: `data-src="papers.json"`, `w3-include-html="menu.html"`, `hx-get="a.html"`.
#: Its value is looked for first, since a search that starts at each space of a page is slow.
DATA_VALUE = re.compile(r"""=(?<!\shref=)["']{1,2}([^"'<>\s]{1,200}\.(?:json|ya?ml|[ct]sv|bib|md|html))["'?]""")
DATA_NAME = re.compile(r"\s(?:data-[\w-]{1,30}|[\w-]{0,9}include[\w-]{0,9}|hx-get|src|bib)\Z")
MAX_DATA_NAME_LENGTH = 36
#: `<div data-include="publications">`, to which a script adds a folder and an ending.
INCLUDED_NAME = re.compile(r"""data-(?:include|section|partial|page)=["']([\w-]{1,30})["']""")


class HtmlScripting(Scripting):
    def __init__(self, html: str, tree: LexborHTMLParser) -> None:
        """Call this while the tree still has its scripts."""
        self._html, self._tree = html, tree
        self._sources: list[str] = []
        self._inline_code: list[str] = []
        for node in tree.tags("script"):
            kind = node.attrs.get("type") or "javascript"
            if "javascript" in kind or kind in ("module", "text/babel"):
                if source := node.attrs.get("src"):
                    self._sources.append(source)
                else:
                    self._inline_code.append(node.text())

    @cached_property
    def sources(self) -> Sequence[str]:
        preloaded = self._tree.css("link[rel=modulepreload]") if "modulepreload" in self._html else []
        return [*self._sources, *filter(None, (node.attrs.get("href") for node in preloaded))]

    @property
    def inline_code(self) -> Sequence[str]:
        return self._inline_code

    @cached_property
    def data_attributes(self) -> Sequence[str]:
        html = self._html
        files = (
            value[1]
            for value in DATA_VALUE.finditer(html)
            if DATA_NAME.search(html, max(0, value.start() - MAX_DATA_NAME_LENGTH), value.start())
        )
        return [*files, *INCLUDED_NAME.findall(html)]

    @cached_property
    def has_script(self) -> bool:
        return bool(SCRIPT.search(self._html))

    @cached_property
    def has_list_widget(self) -> bool:
        names = self._empty_elements("div, section, ul, ol, tbody")
        return bool(WIDGET.search(self._html)) or any(map(PLACEHOLDER.search, names))

    @cached_property
    def asks_for_javascript(self) -> bool:
        return any("javascript" in node.text().lower() for node in self._tree.css("noscript")[:MAX_NOSCRIPTS])

    @cached_property
    def has_empty_container(self) -> bool:
        return any(self._empty_elements("div[id], ul, ol"))

    def _empty_elements(self, selector: str) -> Iterator[str]:
        """Yield the tag, id and class of each element that has no child element and hardly any text."""
        for node in self._tree.css(selector):
            if next(node.iter(), None) is not None:
                continue
            text = node.text().strip()
            if len(text) <= MAX_EMPTY_LENGTH and len(text.split()) <= MAX_EMPTY_WORDS:
                classes = "" if text else node.attrs.get("class")  # on an element with text, a class is only a style
                yield f"{node.tag} {node.attrs.get('id') or ''} {classes or ''}"
