"""A `Page` that is read from HTML."""

from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from pubwatch.page import limits
from pubwatch.page.document import Link, Page
from pubwatch.page.facts import Embedded, Outline, Scripting
from pubwatch.page.html.cloudflare import restore_protected_text
from pubwatch.page.html.embedded import HtmlEmbedded
from pubwatch.page.html.links import find_base_url, find_links
from pubwatch.page.html.maths import flatten_maths
from pubwatch.page.html.nesting import check_nesting
from pubwatch.page.html.outline import HtmlOutline
from pubwatch.page.html.scripting import HtmlScripting
from pubwatch.page.html.skim import Skim, SkimmedLinks, skim
from pubwatch.page.html.tags import IGNORED_TAGS
from pubwatch.page.html.walk import flatten
from pubwatch.page.lines import Line


class HtmlPage(Page):
    """Parses the HTML at once, and computes each value on first use. `html` and `tree` are for this package only."""

    def __init__(self, html: str, url: str | None, name: str) -> None:
        self.html, self._url, self._name = html, url, name
        check_nesting(name, html)
        self.tree = LexborHTMLParser(html)
        restore_protected_text(html, self.tree)
        flatten_maths(html, self.tree)
        self._embedded = HtmlEmbedded(html, self.tree)
        self._scripting = HtmlScripting(html, self.tree)
        self.tree.strip_tags(IGNORED_TAGS)

    @property
    def url(self) -> str | None:
        return self._url

    @property
    def embedded(self) -> Embedded:
        return self._embedded

    @cached_property
    def base_url(self) -> str | None:
        return find_base_url(self.tree, self.url)

    @cached_property
    def title(self) -> str:
        nodes = self.tree.tags("title")
        return " ".join(nodes[0].text().split()) if nodes else ""

    @cached_property
    def text(self) -> str:
        return self.tree.body.text(separator=" ") if self.tree.body else ""

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        limits.check_text(self._name, self.text)
        lines = flatten(self.tree.body) if self.tree.body else ()
        limits.check_count(self._name, len(lines), limits.MAX_LINES, "lines")
        return lines

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return find_links(self._name, self.tree, self.base_url)

    @cached_property
    def outline(self) -> Outline:
        return HtmlOutline(self.html, self.tree)

    @property
    def scripting(self) -> Scripting:
        return self._scripting

    def count(self, fragment: str) -> int:
        return self.html.count(fragment)


def skim_page(page: Page) -> Skim:
    """Return what `skim` gives for a page that is already read. Only HTML has links to skim."""
    return skim(page.html) if isinstance(page, HtmlPage) else Skim(page.title, page.text, SkimmedLinks([], [], []))
