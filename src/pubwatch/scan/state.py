"""What is kept of a page from one scan to the next. It can be pickled, and is stored as JSON."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from pubwatch.changes.sections import Sections
from pubwatch.citations import Citation
from pubwatch.lists.owner import Masthead
from pubwatch.lists.results import Verdict
from pubwatch.page import Link
from pubwatch.text.titles import letters_only

#: A CV; a file that is named like a list; a page's own script; any other file that is named; an address put together.
FileKind = Literal["cv", "list", "script", "data", "guess"]


@dataclass(frozen=True, slots=True)
class Validators:
    """What a conditional request needs."""

    etag: str | None = None
    last_modified: str | None = None
    body_hash: str = ""


@dataclass(frozen=True, slots=True)
class Route:
    """How the crawl reached the page."""

    #: Its URL before redirects, and the page that links to it.
    linked_as: str = ""
    linked_from: str = ""
    #: A link to it was worded as a list, or as the next page of one.
    is_sought: bool = False
    is_from_sitemap: bool = False
    #: It is a list that a crawl of the whole site did not find. The next check need not search again.
    is_missing: bool = False
    #: On the entry page: the site's links that failed, which the next check tries again.
    to_retry: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Hints:
    """What the classifier is told besides the page. They are kept so that a later version is told the same."""

    #: The texts of the links that led to the page.
    anchors: tuple[str, ...] = ()
    is_entry: bool = False
    #: The user has marked it as a list.
    is_marked: bool = False


@dataclass(frozen=True, slots=True)
class Extraction:
    """What the extractor found on the page, besides its verdict."""

    version: str = ""
    #: These two are read for lists and entry pages.
    masthead: Masthead = field(default_factory=Masthead)
    sections: Sections | None = field(default=None, repr=False)
    #: It shows few papers or none, though it is named like a list or has an empty element for one.
    expects_list: bool = False
    #: Why a file could not be read.
    error: str = ""
    #: The page shows no list, but looks as if a script would draw one.
    is_scripted: bool = False
    #: The verdict as read, if blocks of other people's papers have since been taken out of it.
    unfiltered: Verdict | None = field(default=None, repr=False)
    #: It is a group's page, or about other people, so an item without authors is not the site owner's.
    is_shared: bool = False
    #: On the entry page: the names that followers had given the site when its lists were attributed.
    given_names: tuple[str, ...] = ()
    #: It is a bot challenge, a login wall or a placeholder, so what is behind it is unknown.
    is_stand_in: bool = False
    #: The addresses to which it says that it has moved.
    new_addresses: tuple[str, ...] = ()
    #: How a list's items were read, from `keep_readings`. It belongs to the `unfiltered` verdict if there is one.
    readings: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Rendering:
    """The browser's part in reading the page."""

    #: The site was set to render when the page was read.
    had_browser: bool = False
    #: The page was loaded in the browser.
    is_rendered: bool = False
    #: The scripts and data that failed to load.
    unloaded: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Bibliography:
    """The .bib file of a whole list, as last fetched without error. Until then it has only its `url`."""

    #: As linked, and after redirects.
    url: str
    found_at: str = ""
    validators: Validators = Validators()
    text: str = field(default="", repr=False)
    #: The owner's papers that it has, and that the list does not show.
    papers: tuple[Citation, ...] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class FileLink:
    """A file that a page links to or loads, and that may hold papers or name a file that does."""

    url: str
    kind: FileKind
    #: Whose CV the link, or the text around it, says that it is.
    person: str = ""


@dataclass(frozen=True, slots=True)
class PageState:
    """A page as last seen: enough to ask whether it changed, and to go on without parsing it if it did not."""

    #: Where the page was found, after redirects.
    url: str
    verdict: Verdict
    links: tuple[Link, ...] = field(default=(), repr=False)
    #: The body is kept for lists, and for the entry page, whose few papers may grow into a list.
    #: Of a document, only the publications are kept, as HTML.
    content: bytes | None = field(default=None, repr=False)
    content_type: str | None = None
    bibliographies: tuple[Bibliography, ...] = ()
    validators: Validators = Validators()
    route: Route = Route()
    hints: Hints = Hints()
    extraction: Extraction = Extraction()
    rendering: Rendering = Rendering()
    files: tuple[FileLink, ...] = field(default=(), repr=False)
    #: What it is, if not a page. A "bibliography" is a .bib file that completes a list, which holds its text.
    format: Literal["document", "data", "fragment", "bibliography", "orcid"] | None = None
    #: For a file: the page that loads it, to which the addresses in it are relative.
    base_url: str = ""

    @property
    def is_linked_file(self) -> bool:
        return bool(self.format) and not self.hints.is_entry

    @property
    def others(self) -> list[Citation]:
        """The citations that were left out as other people's papers."""
        if not (unfiltered := self.extraction.unfiltered):
            return []
        own = {citation.text for citation in self.verdict.citations}
        return [citation for citation in unfiltered.citations if citation.text not in own]


def collect_titles(pages: Iterable[PageState]) -> set[str]:
    """Return the titles that the pages list, in a form for comparing lists."""
    return {letters_only(citation.title) for page in pages for citation in page.verdict.citations}
