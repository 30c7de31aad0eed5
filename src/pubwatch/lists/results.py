"""What is found on a page: its blocks of citations, and whether that makes it a list page."""

from dataclasses import dataclass
from typing import Literal

from pubwatch.citations import Citation
from pubwatch.citations.parser.spans import Mark

Index = Literal["dedicated", "mixed"]


@dataclass(frozen=True, slots=True)
class Item:
    """What the segmenter took for one publication, with where it stands and how it was read."""

    lines: range  # of `Page.lines`
    citation: Citation
    marks: tuple[Mark, ...] = ()
    heading: str | None = None  # the nearest one, which may be a year
    dropped: str | None = None  # why it is no publication after all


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
    """Whether a page is a list, why, and what it lists. A page that is no list has no blocks."""

    index: Index | None
    reasons: tuple[str, ...] = ()
    blocks: tuple[Block, ...] = ()

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(citation for block in self.blocks for citation in block.citations)
