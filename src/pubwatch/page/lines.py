"""The lines that a reader sees on a page, each a row of styled runs."""

import re
import unicodedata
from typing import Final, NamedTuple

#: Stands in the text for a link that shows only an image.
ICON = "\ufffc"
#: Zero-width characters, soft hyphens and the private-use glyphs of icon fonts.
INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\ufffc\ue000-\uf8ff\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")


class Style:
    """Bits of `Run.style`. Plain integers, since enum arithmetic is too slow for building lines."""

    BOLD: Final = 1
    ITALIC: Final = 2
    UNDERLINE: Final = 4
    RAISED: Final = 8
    SMALL: Final = 16
    LARGE: Final = 32
    COLOURED: Final = 64
    CODE: Final = 128
    BUTTON: Final = 256
    HIDDEN: Final = 512
    CHROME: Final = 1024  # navigation, footer or sidebar
    LOWERED: Final = 2048
    COUNT: Final = 12


class Run(NamedTuple):
    """Text in one style. A space between two runs belongs to the second."""

    text: str
    style: int = 0
    href: str | None = None
    mark: str = ""  # the innermost class names, as in "span.author"
    label: str = ""  # what an ICON shows, going by its alt text, title or file name


class Line(NamedTuple):
    """Text between two block boundaries or line breaks."""

    text: str
    runs: tuple[Run, ...]
    path: tuple[int, ...]  # a number for each enclosing block, outermost first
    tags: tuple[str, ...]  # each of those blocks, as in "li.paper"
    breaks: int  # line breaks and empty paragraphs since the line before
    ruled: bool  # a horizontal rule came since the line before
    pictured: bool  # an image came since the line before
    heading: int  # the level of a heading from 1 to 6, else 0

    def shared_depth(self, other: "Line") -> int:
        """Return how many blocks enclose both lines."""
        ours, theirs = self.path, other.path
        depth = min(len(ours), len(theirs))
        while depth and ours[depth - 1] != theirs[depth - 1]:
            depth -= 1
        return depth


def plain_line(text: str) -> Line:
    """Return a line without markup for text that is not from a page."""
    text = " ".join(strip_invisible(text).split())
    return Line(text, (Run(text),), (), (), 0, False, False, 0)


def strip_invisible(text: str) -> str:
    """Return the text in NFC, without invisible characters."""
    return unicodedata.normalize("NFC", INVISIBLE.sub("", text))
