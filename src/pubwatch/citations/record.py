"""The fields of one item, as printed on a page."""

from dataclasses import dataclass
from typing import Literal

Type = Literal["article", "conference", "preprint", "book", "chapter", "thesis", "report"]
Status = Literal["submitted", "to_appear", "published"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation:
    """One publication as one item of a list prints it. What is unknown is None."""

    title: str | None = None
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str | None = None
    pages: str | None = None
    pdf_url: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    #: The page that the title links to, or else the item's link to its publisher.
    url: str | None = None
    status: Status | None = None
    #: The heading that the item stands under.
    section: str | None = None
    #: The item as printed.
    text: str = ""
    #: The page, file or argument that the item came from.
    source: str | None = None
