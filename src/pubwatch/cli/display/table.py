"""Rows to the lines of a table, with columns that stay aligned across its headings."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from pubwatch.cli.display.cells import Cell, Column, Detailed, Heading, plain

GAP = "  "
NARROWEST = 10
PLAIN, STRONG, FAINT, HEADING = Style.null(), Style(bold=True), Style(dim=True), Style(bold=True, color="cyan")

Styled = tuple[str, Style]


def lay_out(columns: Sequence[Column], rows: Sequence[Sequence[Cell] | Heading], title: str, width: int) -> list[str]:
    header = [[(column.header, STRONG)] for column in columns]
    body = [row if isinstance(row, Heading) else [_lines_of(cell) for cell in row] for row in rows]
    widths = _widths(columns, [header, *(row for row in body if not isinstance(row, Heading))], width)
    pen = _Pen()
    lines = [*pen.across((plain(title), STRONG), width), ""] if title else []
    lines += pen.row(header, columns, widths)
    for row in body:
        if isinstance(row, Heading):
            text = f"{row.text} ({row.remark})" if row.remark else row.text
            lines += ["", *pen.across((plain(text), HEADING), width)]
        else:
            lines += pen.row(row, columns, widths)
    return [*lines, ""] if title else lines


def _lines_of(cell: Cell) -> list[Styled]:
    if isinstance(cell, Detailed):
        return [(plain(cell.text), PLAIN), *((plain(detail), FAINT) for detail in cell.details if detail)]
    return [("" if cell is None else plain(str(cell)), PLAIN)]


def _widths(columns: Sequence[Column], rows: Sequence[list[list[Styled]]], width: int) -> list[int]:
    """Each column's width. One that needs less than its share leaves the rest to the others."""
    widths = [max(cell_len(text) for cell in cells for text, _ in cell) for cells in zip(*rows, strict=True)]
    sharing = [at for at, column in enumerate(columns) if column.share]
    room = width - len(GAP) * (len(columns) - 1) - sum(widths) + sum(widths[at] for at in sharing)
    shares = sum(column.share for column in columns)
    for at in sorted(sharing, key=lambda at: widths[at] / columns[at].share):
        widths[at] = min(widths[at], max(NARROWEST, room * columns[at].share // shares))
        room, shares = room - widths[at], shares - columns[at].share
    return widths


class _Pen:
    """Wraps text by its width on screen, and colours it where the terminal takes colour."""

    def __init__(self) -> None:
        self.console = Console()
        self.coloured = self.console.color_system is not None and not self.console.no_color

    def across(self, line: Styled, width: int) -> list[str]:
        return [self.paint(*piece) for piece in self.wrap([line], width)]

    def row(self, cells: Sequence[list[Styled]], columns: Sequence[Column], widths: Sequence[int]) -> Iterator[str]:
        for pieces in zip_longest(*map(self.wrap, cells, widths), fillvalue=("", PLAIN)):
            padded = []
            for (text, style), column, width in zip(pieces, columns, widths, strict=True):
                painted, padding = self.paint(text, style), " " * (width - cell_len(text))
                padded.append(padding + painted if column.right else painted + padding)
            yield GAP.join(padded).rstrip()

    def wrap(self, lines: list[Styled], width: int) -> Iterator[Styled]:
        for text, style in lines:
            if cell_len(text) <= width:
                yield text, style
            else:
                yield from ((piece.plain.rstrip(), style) for piece in Text(text).wrap(self.console, width))

    def paint(self, text: str, style: Style) -> str:
        return style.render(text) if self.coloured else text
