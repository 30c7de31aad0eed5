"""The paragraphs that the PDF and Word readers give."""

from dataclasses import dataclass

from pubwatch.page.conversion.markup import write_block, write_document
from pubwatch.page.lines import Run


@dataclass(slots=True)
class Paragraph:
    lines: list[list[Run]]


def write_paragraphs(paragraphs: list[Paragraph]) -> str:
    title = "".join(run.text for run in paragraphs[0].lines[0])
    return write_document(title, (write_block("p" if n else "h1", p.lines) for n, p in enumerate(paragraphs)))
