"""Reads a Word file into paragraphs."""

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import mammoth.docx  # type: ignore[import-untyped]
from mammoth import documents

from pubwatch.errors import InputError
from pubwatch.page import limits
from pubwatch.page.conversion.paragraphs import DATE, MARKER, Paragraph, is_section_name, join_runs, text_of
from pubwatch.page.lines import Run, Style

#: The stream that Word's old container has if it holds an encrypted .docx file.
ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")
HEADING_STYLE = re.compile(r"(?i)heading ?([1-6])")
#: For text that takes its size from a style, which mammoth does not resolve.
DEFAULT_SIZE, TITLE_SIZE = 11, 26
MAX_MARGIN_LENGTH = 40


def read_docx(body: bytes) -> list[Paragraph]:
    if not body.startswith(b"PK"):
        if ENCRYPTED_PACKAGE in body:
            raise InputError("is encrypted: save a copy without a password")
        raise InputError("is in an old Office format such as .doc: save it as .docx or PDF")
    try:
        _check_archive(body)
        paragraphs = list(_read_blocks(mammoth.docx.read(BytesIO(body)).value.children))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # mammoth has no exception of its own, and lets those of bad markup through
        raise InputError("is a damaged Word file") from error
    if not paragraphs:
        raise InputError("has no text: it may be a scan, which needs text recognition (OCR) first")
    return paragraphs


def _check_archive(body: bytes) -> None:
    """Refuse a zip bomb by the sizes that it declares. `zipfile` never unpacks more than those."""
    with zipfile.ZipFile(BytesIO(body)) as archive:
        members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise InputError("is encrypted: save a copy without a password")
    if not any(member.filename.startswith("word/") for member in members):
        raise InputError("is a ZIP file but no Word document")
    unpacked = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    if unpacked > limits.MAX_UNPACKED_XML_BYTES:
        raise limits.LimitError("", f"unpacks to more than {limits.MAX_UNPACKED_XML_BYTES // 1_000_000} MB")


def _read_blocks(elements: list[Any]) -> Iterator[Paragraph]:
    """Yield the paragraphs in order. Mammoth puts those of a text box after the one that anchors it."""
    for element in elements:
        if isinstance(element, documents.Paragraph):
            yield from _read_paragraph(element)
        elif isinstance(element, documents.TableRow):
            yield from _join_cells([list(_read_blocks(cell.children)) for cell in element.children])
        else:
            yield from _read_blocks(getattr(element, "children", []))


def _read_paragraph(element: Any) -> Iterator[Paragraph]:
    pieces = list(_read_runs(element.children, 0, None, None))
    style_name = element.style_name or element.style_id or ""
    heading = HEADING_STYLE.fullmatch(style_name)
    size = next((size for run, size in pieces if run.text.strip()), None)
    size = size or (TITLE_SIZE if style_name.lower() == "title" else DEFAULT_SIZE)
    runs = [run for run, _ in pieces]
    groups: list[list[list[Run]]] = [[]]  # an empty line parts paragraphs
    for line in _split(runs, "\n"):
        if text_of(line):
            groups[-1].append(line)
        else:
            groups.append([])
    for first, *rest in filter(None, groups):
        cells = [[Paragraph([cell], size)] for cell in _split(first, "\t") if text_of(cell)]
        *margin, paragraph = _join_cells(cells, is_one_line=True)
        paragraph.lines += rest
        paragraph.level = int(heading[1]) if heading else 0
        yield from (*margin, paragraph)


def _read_runs(
    elements: list[Any], style: int, href: str | None, size: float | None
) -> Iterator[tuple[Run, float | None]]:
    for element in elements:
        if isinstance(element, documents.Text) and element.value:
            yield Run(element.value.replace("\n", " "), style, href), size
        elif isinstance(element, documents.Tab):
            yield Run("\t"), size
        elif isinstance(element, documents.Break):
            yield Run("\n"), size
        elif isinstance(element, documents.Hyperlink):
            yield from _read_runs(element.children, style, element.href or href, size)
        elif isinstance(element, documents.Run):
            yield from _read_runs(element.children, style | _style_of(element), href, element.font_size)


def _style_of(run: Any) -> int:
    styles = {
        Style.BOLD: run.is_bold or run.style_name == "Strong",
        Style.ITALIC: run.is_italic or run.style_name == "Emphasis",
        Style.UNDERLINE: run.is_underline,
        Style.SMALL: run.is_all_caps or run.is_small_caps,
        Style.RAISED: run.vertical_alignment == "superscript",
        Style.LOWERED: run.vertical_alignment == "subscript",
    }
    return sum(bit for bit, is_set in styles.items() if is_set)


def _split(runs: list[Run], separator: str) -> list[list[Run]]:
    parts: list[list[Run]] = [[]]
    for run in runs:
        if run.text == separator:
            parts.append([])
        else:
            parts[-1].append(run)
    return parts


def _join_cells(cells: list[list[Paragraph]], *, is_one_line: bool = False) -> Iterator[Paragraph]:
    """Yield the paragraphs of a table's row, or of a line with tabs. A date or a heading may stand at its side."""
    cells = [cell for cell in cells if cell]
    if len(cells) > 1 and len(side := text_of(cells[0][0].lines[0])) <= MAX_MARGIN_LENGTH and len(cells[0]) == 1:
        if DATE.fullmatch(side) or is_section_name(side):
            cells[0][0].is_margin = True
            yield cells.pop(0)[0]
        elif MARKER.fullmatch(side) or side.isdigit():
            cells.pop(0)
    if len(cells) > 1 and len(cells[-1]) == 1 and DATE.fullmatch(text_of(cells[-1][0].lines[0])):
        date = cells.pop()[0].lines[0]
        cells[0][0].date = date
    if not cells or any(len(cell) > 1 for cell in cells):  # columns of a layout
        yield from (paragraph for cell in cells for paragraph in cell)
        return
    joined = cells[0][0]
    for (paragraph,) in cells[1:]:
        if is_one_line:
            joined.lines[-1] += join_runs([], paragraph.lines[0])
        else:
            joined.lines += paragraph.lines
    yield joined
