"""Finds signs in the markup that JavaScript would add content to a page."""

import re
from collections.abc import Iterator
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


class HtmlScripting(Scripting):
    def __init__(self, html: str, tree: LexborHTMLParser) -> None:
        self._html, self._tree = html, tree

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
