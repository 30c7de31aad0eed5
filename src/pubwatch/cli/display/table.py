"""Lays out a table whose columns stay aligned across its headings.

`rich.table` has no rows that span the columns, and takes 6 to 24 times the CPU for a table of 3,000 papers.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from pubwatch.cli.display.cells import Cell, Column, Detailed, Heading, plain

GAP = "  "
MIN_COLUMN_WIDTH = 10
PLAIN, BOLD, DIM, HEADING = Style.null(), Style(bold=True), Style(dim=True), Style(bold=True, color="cyan")

Styled = tuple[str, Style]


def lay_out(columns: Sequence[Column], rows: Sequence[Sequence[Cell] | Heading], title: str, width: int) -> list[str]:
    header = [[(column.header, BOLD)] for column in columns]
    body = [row if isinstance(row, Heading) else [_cell_lines(cell) for cell in row] for row in rows]
    widths = _widths(columns, [header, *(row for row in body if not isinstance(row, Heading))], width)
    renderer = _Renderer()
    lines = [*renderer.full_width((plain(title), BOLD), width), ""] if title else []
    lines += renderer.row(header, columns, widths)
    for row in body:
        if isinstance(row, Heading):
            text = f"{row.text} ({row.remark})" if row.remark else row.text
            lines += ["", *renderer.full_width((plain(text), HEADING), width)]
        else:
            lines += renderer.row(row, columns, widths)
    return [*lines, ""] if title else lines


def _cell_lines(cell: Cell) -> list[Styled]:
    if isinstance(cell, Detailed):
        return [(plain(cell.text), PLAIN), *((plain(detail), DIM) for detail in cell.details if detail)]
    return [("" if cell is None else plain(str(cell)), PLAIN)]


def _widths(columns: Sequence[Column], rows: Sequence[list[list[Styled]]], width: int) -> list[int]:
    """Return each column's width. A column that needs less than its share leaves the rest to the others."""
    widths = [max(cell_len(text) for cell in cells for text, _ in cell) for cells in zip(*rows, strict=True)]
    sharing = [index for index, column in enumerate(columns) if column.share]
    remaining = width - len(GAP) * (len(columns) - 1) - sum(widths) + sum(widths[index] for index in sharing)
    shares = sum(column.share for column in columns)
    for index in sorted(sharing, key=lambda index: widths[index] / columns[index].share):
        widths[index] = min(widths[index], max(MIN_COLUMN_WIDTH, remaining * columns[index].share // shares))
        remaining, shares = remaining - widths[index], shares - columns[index].share
    return widths


class _Renderer:
    """Wraps text by its width on screen, and colours it where the terminal takes colour."""

    def __init__(self) -> None:
        self.console = Console()
        self.coloured = self.console.color_system is not None and not self.console.no_color

    def full_width(self, line: Styled, width: int) -> list[str]:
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
