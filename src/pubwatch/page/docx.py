"""Reads a Word file into paragraphs."""

from io import BytesIO

import mammoth  # type: ignore[import-untyped]

from pubwatch.errors import InputError
from pubwatch.page.conversion.paragraphs import Paragraph
from pubwatch.page.lines import Run


def read_docx(body: bytes) -> list[Paragraph]:
    try:
        text = mammoth.extract_raw_text(BytesIO(body)).value
    except Exception as error:
        raise InputError("is a damaged Word file") from error
    if not text.strip():
        raise InputError("has no text")
    return [Paragraph([[Run(row)]]) for row in text.splitlines() if row.strip()]
