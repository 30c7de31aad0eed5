"""The parts of a table, and the removal of control characters from text."""

from collections.abc import Sequence
from typing import NamedTuple

from pubwatch.text.printable import UNPRINTABLE


class Column(NamedTuple):
    header: str
    #: Columns with a share divide the remaining width, and wrap. The others are as wide as their text.
    share: int = 0
    right: bool = False


class Detailed(NamedTuple):
    """A cell with fainter lines below its text."""

    text: str
    details: Sequence[str]


class Heading(NamedTuple):
    """A line across a table, above the rows that it names."""

    text: str
    remark: str = ""


Cell = str | int | Detailed | None


def plain(text: str) -> str:
    """Return the text as one line without control characters, so that it is safe to print."""
    return UNPRINTABLE.sub("", " ".join(text.split()))
