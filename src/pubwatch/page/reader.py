"""The one way to make a `Page`. The reader for a document's format is chosen here."""

from typing import Literal

from w3lib.encoding import html_to_unicode

from pubwatch.page import limits
from pubwatch.page.conversion.markup import PROLOGUE
from pubwatch.page.conversion.process import convert
from pubwatch.page.document import Page
from pubwatch.page.html.document import HtmlPage

#: The last is the container of old .doc files and of encrypted .docx files, which the Word reader tells apart.
SIGNATURES: dict[bytes, Literal["pdf", "docx"]] = {b"%PDF-": "pdf", b"PK\x03\x04": "docx", b"\xd0\xcf\x11\xe0": "docx"}


class DocumentPage(HtmlPage):
    """A PDF or Word file after its conversion to HTML."""

    is_document = True


def document_format(head: bytes) -> Literal["pdf", "docx"] | None:
    """Return the format of a file that starts with these bytes, or None for HTML and other text."""
    head = head[:1024].removeprefix(b"\xef\xbb\xbf").lstrip()
    return next((found for signature, found in SIGNATURES.items() if head.startswith(signature)), None)


def read_page(
    body: bytes | str, url: str | None = None, content_type: str | None = None, *, name: str | None = None
) -> Page:
    """Parse an HTML, PDF or Word document. Without a `url`, its links stay as written.

    Raise `InputError` for a PDF or Word file that cannot be read, and `LimitError` for a document that is past a
    limit, as its `lines` and `links` also may. These errors call it `name`.
    """
    name = name or url or "The page"
    limits.check_size(name, len(body))
    if isinstance(body, str):
        html = body
    elif found := document_format(body):
        html = convert(found, body, name)
    else:
        html = html_to_unicode(content_type, body)[1]
    return (DocumentPage if html.startswith(PROLOGUE) else HtmlPage)(html, url, name)
