"""Distinguish web pages from other files by extension, Content-Type and first bytes."""

import codecs
import re

from pubwatch.errors import FetchError
from pubwatch.fetch.failures import NotAPageError
from pubwatch.page import document_format
from pubwatch.page.limits import LimitError, check_size

PAGE_TYPES = frozenset({"text/html", "application/xhtml+xml"})
UTF8_HTML = "text/html; charset=utf-8"
#: A path whose extension shows that it is not a page, as in "/talks/intro.pptx".
OTHER_FILE = re.compile(
    r"\.(pdf|e?ps|dvi|tex|bib|ris|enw|txt|rtf|docx?|pptx?|ppsx?|xlsx?|od[pst]|key|epub|djvu|csv|tsv|json|xml|rss|atom"
    r"|ics|vcf|zip|gz|tgz|bz2|xz|z|7z|rar|tar|jar|exe|dmg|iso|whl|ipynb|py|css|js"
    r"|png|jpe?g|gif|svg|webp|bmp|tiff?|ico|mp[34g]|mpeg|m4[av]|mov|avi|wmv|webm|wav|ogg|swf)$",
    re.IGNORECASE,
)
GZIP = b"\x1f\x8b"
SIGNATURES = {b"%PDF-": "a PDF", b"%!PS": "a PostScript file", GZIP: "a compressed file"}
MARKUP_STARTS = (b"<", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
#: Enough of a file's start to tell text from binary data.
HEAD_BYTES = 512


def check_type(name: str, content_type: str | None) -> None:
    """Raise `NotAPageError` if the Content-Type is not that of a web page."""
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if media_type and media_type not in PAGE_TYPES:
        raise NotAPageError(name, "a PDF" if media_type == "application/pdf" else f"a file of type {media_type}")


def check_content(name: str, body: bytes, *, any_type: bool = False) -> None:
    """Raise `FetchError` if a body, or the start of one, is too large or is not text.

    With `any_type`, PDF and Word files pass too.
    """
    head = body[:HEAD_BYTES]
    if not (any_type and document_format(head)):
        for signature, kind in SIGNATURES.items():
            if head.startswith(signature):
                raise NotAPageError(name, kind)
        if b"\0" in head and not head.lstrip().startswith(MARKUP_STARTS):
            raise NotAPageError(name, "a binary file")
    try:
        check_size(name, len(body))
    except LimitError as error:
        raise FetchError(str(error)) from None
