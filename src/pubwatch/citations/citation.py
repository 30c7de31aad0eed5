"""The fields of one item, as printed on a page."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal

Type = Literal["article", "conference", "preprint", "book", "chapter", "thesis", "report"]
Status = Literal["submitted", "to_appear", "published"]
LinkKind = Literal["publisher", "slides", "poster", "supplement", "code", "data", "video", "project", "bibtex"]
#: These types of work are not part of a journal or book, so their venue is their publisher.
STANDALONE = ("book", "thesis", "report")


@dataclass(frozen=True, slots=True)
class Resource:
    """A link from an item to something other than its full text."""

    kind: LinkKind
    url: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation:
    """One publication as a list prints it. Unknown fields are None."""

    title: str | None = None
    authors: tuple[str, ...] = ()
    #: The list of authors is cut short, as by "et al.".
    et_al: bool = False
    #: The item leaves out the page's owner: it says "(with X)", or prints no authors at all.
    omits_owner: bool = False
    #: The researcher whose page it is, where the item leaves them out and the page names them.
    owner: str | None = None
    editors: tuple[str, ...] = ()
    translators: tuple[str, ...] = ()
    year: int | None = None
    month: int | None = None
    #: The journal, proceedings, book or preprint server. For a book or report, its publisher.
    venue: str | None = None
    volume: str | None = None
    issue: str | None = None
    #: A range. A lone page or an article number is `article_number`.
    pages: str | None = None
    article_number: str | None = None
    #: A number, as in "2", or the words as printed, as in "Rev.".
    edition: str | None = None
    #: For a thesis, the university.
    publisher: str | None = None
    type: Type | None = None
    status: Status | None = None
    doi: str | None = None
    arxiv: str | None = None
    pdf_url: str | None = None
    #: The page that the title links to, or else the item's link to its publisher.
    url: str | None = None
    links: tuple[Resource, ...] = ()
    #: The heading that the item stands under.
    section: str | None = None
    #: The item as printed.
    text: str = ""
    #: The probability that this is a publication and that its title, authors and year are all correct.
    confidence: float | None = None
    #: The page, file or argument that the item came from.
    source: str | None = None
    abstract: str | None = None
    is_retracted: bool = False
    #: The fields that an index filled or mended, each with that index, as in ("doi", "crossref").
    completed_from: tuple[tuple[str, str], ...] = ()

    def __getstate__(self) -> object:
        """Workers return many citations, and the dataclass's own method takes several times as long."""
        return _field_values(self)


_field_values = attrgetter(*(field.name for field in fields(Citation)))
