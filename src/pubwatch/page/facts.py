"""What a page shows besides its text and links. The defaults are those of a format that has no such thing.

A reader subclasses these to compute each value on first use, since most crawled pages need none of them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

#: Separates the pieces of `Outline.separated_text`. It never occurs in a page's own text.
BREAK = "\0"


class WrittenLink(NamedTuple):
    """A link whose address is not yet resolved. `href` is empty for a mere anchor."""

    href: str
    text: str
    #: The text directly before it in its line. Only `Outline.orcid_links` have it.
    text_before: str = ""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Outline:
    """The parts of a page that stand out. They are much cheaper than its lines."""

    #: The first few texts that may be the site's name: main headings, and the brand in a menu bar.
    banners: Sequence[str] = ()
    #: All headings and other emphasized texts.
    emphasized: Sequence[str] = ()
    #: The first headings and bold texts, any of which may be the title of a section.
    labels: Sequence[str] = ()
    #: The texts of the first links, which usually include the menu.
    menu: Sequence[str] = ()
    #: The first few hundred links and anchors.
    anchors: Sequence[WrittenLink] = ()
    orcid_links: Sequence[WrittenLink] = ()
    #: Links that have ".bib" in their address, and the sources of BibTeX widgets.
    bib_links: Sequence[WrittenLink] = ()
    #: The sources of <embed> and <object> elements.
    embeds: Sequence[WrittenLink] = ()
    #: The last copyright notice near the end of the page.
    copyright: str = ""
    #: The page's text, with `BREAK` between the texts of different elements.
    separated_text: str = ""
    #: How many "links", "images", "list items" and "frames" it has. A missing key means none.
    counts: Mapping[str, int] = field(default_factory=dict)

    def headings(self, levels: Sequence[int], limit: int, separator: str = "") -> list[str]:
        """Return the first headings of these levels. `separator` joins the differently styled parts of one."""
        return []

    def take_main_text(self) -> str:
        """Return the text without menus, footers, links and buttons.

        Call it last: it removes those from the page, because a second parse would slow discovery by a twentieth.
        """
        return ""

    def hrefs_containing(self, *fragments: str) -> list[str]:
        """Return the addresses, as written, that contain any of these words in any case."""
        return []

    def is_label_linked(self, index: int) -> bool:
        """Return whether `labels[index]` is a link, or contains one to another page."""
        return False


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Embedded:
    """The metadata inside a page, unparsed. `pubwatch.metadata` makes citations of it."""

    #: The type and text of each script that holds data rather than code, such as JSON-LD.
    data_scripts: Sequence[tuple[str, str]] = ()
    #: The OpenURL query string of each COinS span.
    coins: Sequence[str] = ()
    #: The name and content of each "citation_" meta tag, if they include a title.
    citation_tags: Sequence[tuple[str, str]] = ()
    #: The top-level microdata items, in the shape of JSON-LD, if the page uses a type for publications.
    microdata: Sequence[dict[str, Any]] = ()
    #: What its meta tags give as the page's author and the site's name.
    author: str = ""
    site_name: str = ""

    def bibtex_text(self, entry_types: str) -> str:
        """Return all text of the page, hidden text too, if it has an entry whose type matches this pattern."""
        return ""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Scripting:
    """Signs that JavaScript would add content to a page."""

    has_script: bool = False
    #: It loads a known script that draws a list, or has an empty element that is named like a list.
    has_list_widget: bool = False
    #: Its fallback for browsers without scripts mentions JavaScript.
    asks_for_javascript: bool = False
    #: It has an empty list, or an empty block with an id.
    has_empty_container: bool = False
    #: The addresses of its scripts and modules, as written, and the code of its inline scripts.
    sources: Sequence[str] = ()
    inline_code: Sequence[str] = ()
    #: The values of the attributes that tell a script what to load, such as `data-src`.
    data_attributes: Sequence[str] = ()
