"""Reads a PDF file into paragraphs."""

from contextlib import closing

import pypdfium2  # type: ignore[import-untyped]

from pubwatch.errors import InputError
from pubwatch.page import limits
from pubwatch.page.conversion.paragraphs import Paragraph
from pubwatch.page.pdf.flow import find_paragraphs
from pubwatch.page.pdf.glyphs import Fragment, PageText
from pubwatch.page.pdf.hyphens import Hyphens
from pubwatch.page.pdf.rows import find_rows, without_running_heads

ENCRYPTION_ERRORS = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)


def read_pdf(body: bytes) -> list[Paragraph]:
    try:
        with pypdfium2.PdfDocument(body) as pdf:
            limits.check_count("", len(pdf), limits.MAX_DOCUMENT_PAGES, "pages")
            producer = pdf.get_metadata_value("Creator") + " " + pdf.get_metadata_value("Producer")
            pages = [_read_fragments(pdf, number) for number in range(len(pdf))]
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in ENCRYPTION_ERRORS:
            raise InputError("is encrypted: save a copy without a password") from error
        raise InputError("is a damaged PDF file") from error
    rows = [row for number, page in enumerate(without_running_heads(pages)) for row in find_rows(page, number)]
    text = "\n".join([row.body.text for row in rows])
    if not any(map(str.isalpha, text)):
        raise InputError("has no text: it may be a scan, which needs text recognition (OCR) first")
    limits.check_text("", text)
    return find_paragraphs(rows, Hyphens(text, producer))


def _read_fragments(pdf: pypdfium2.PdfDocument, number: int) -> list[Fragment]:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
        return PageText(pdf.raw, page.raw, text.raw).fragments()
