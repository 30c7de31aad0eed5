"""The results of reading a page: its items, its blocks of citations, and its verdict."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pubwatch.citations import Citation
from pubwatch.citations.parser.spans import FieldPosition
from pubwatch.lists.items.segmenter import ItemSpan

Index = Literal["dedicated", "mixed"]


class Reading(NamedTuple):
    """An item as it was parsed from its own lines and its headings, before any metadata completed it."""

    span: ItemSpan
    headings_key: int
    citation: Citation
    dropped: str | None
    #: Dashes or "Idem" stand for its authors, so it also depends on the item above.
    repeats_names: bool = False


@dataclass(frozen=True, slots=True)
class Item:
    """The lines that the segmenter took for one publication, and the citation parsed from them."""

    lines: range  # of `Page.lines`
    citation: Citation
    marks: tuple[FieldPosition, ...] = ()  # none if its reading was recalled from the last scan
    heading: str | None = None  # the nearest heading above, which may be a year
    dropped: str | None = None  # the reason, if the item was rejected as not a publication
    reading: Reading | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Block:
    """The items under one heading."""

    heading: str | None
    citations: tuple[Citation, ...]

    @property
    def online(self) -> bool:
        """Whether the block offers its papers online: any of them has a full-text link."""
        return any(citation.pdf_url for citation in self.citations)


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether a page is a list, why, and what it lists. A page that is not a list has no blocks."""

    index: Index | None
    reasons: tuple[str, ...] = ()
    blocks: tuple[Block, ...] = ()

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(citation for block in self.blocks for citation in block.citations)
