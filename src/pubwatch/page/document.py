"""What the rest of pubwatch knows of a page, whatever its format."""

from dataclasses import dataclass, field
from typing import Literal

from pubwatch.page.addresses import resolve_address
from pubwatch.page.facts import Embedded, Outline, Scripting
from pubwatch.page.lines import Line


@dataclass(frozen=True, slots=True)
class Link:
    """A link to another page. `url` is absolute, http or https, and has no fragment."""

    url: str
    text: str
    kind: Literal["link", "frame", "refresh"] = "link"

    def __reduce__(self) -> tuple[type, tuple[str, ...]]:
        """Workers return many links, and a dataclass is pickled several times as slowly without this."""
        return Link, (self.url, self.text, self.kind)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Page:
    """One document as plain data. `read_page` makes it.

    The reader for a format passes the values that the format has, or subclasses this to compute them on first use.
    Using `lines` or `links` may therefore raise `LimitError`.
    """

    url: str | None = None
    #: What its links are relative to. If it is None, they stay as written.
    base_url: str | None = None
    title: str = ""
    #: It is a PDF or Word file, or what was stored of one. Its headings and paragraphs were inferred from its looks.
    is_document: bool = False
    #: All of its text, with a space between elements and other white space as in the source.
    text: str = ""
    lines: tuple[Line, ...] = ()
    #: Links, frames and meta refreshes that lead to web addresses, in page order.
    links: tuple[Link, ...] = ()
    outline: Outline = field(default_factory=Outline)
    embedded: Embedded = field(default_factory=Embedded)
    scripting: Scripting = field(default_factory=Scripting)

    def resolve(self, href: str) -> str | None:
        """Return the URL that `href` means on this page, or None if it is malformed."""
        return href.strip() if self.base_url is None else resolve_address(self.base_url, href)

    def count(self, fragment: str) -> int:
        """Return how often a part of an address or identifier occurs in the page, shown or not."""
        return self.text.count(fragment) + sum(link.url.count(fragment) for link in self.links)
