"""Reads a PDF file into paragraphs."""

import pypdfium2  # type: ignore[import-untyped]

from pubwatch.errors import InputError
from pubwatch.page import limits
from pubwatch.page.conversion.paragraphs import Paragraph
from pubwatch.page.lines import Run


def read_pdf(body: bytes) -> list[Paragraph]:
    try:
        with pypdfium2.PdfDocument(body) as pdf:
            limits.check_count("", len(pdf), limits.MAX_DOCUMENT_PAGES, "pages")
            rows = [row for page in pdf for row in page.get_textpage().get_text_range().splitlines() if row.strip()]
    except pypdfium2.PdfiumError as error:
        raise InputError("is encrypted" if error.err_code in (4, 5) else "is a damaged PDF file") from error
    if not rows:
        raise InputError("is a scan with no text")
    return [Paragraph([[Run(row)]]) for row in rows]
