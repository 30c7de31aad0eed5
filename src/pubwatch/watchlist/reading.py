"""Read a list of sites. The format is recognised from the content, not from the file's name."""

import io
import re

from w3lib.encoding import html_body_declared_encoding

from pubwatch.errors import InputError
from pubwatch.text.decoding import decode
from pubwatch.watchlist.entries import MAX_LINES, Watchlist
from pubwatch.watchlist.opml import read_opml
from pubwatch.watchlist.table import find_table
from pubwatch.watchlist.text import read_text

MAX_BYTES = 5_000_000
#: How .xlsx and .ods files start, and how .xls files do.
WORKBOOK_STARTS = ZIP_START, XLS_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MARKUP = re.compile(r"\s*<([?!]|[\w:]+[\s>])")  # "<?xml" or "<opml ", but not "<https://example.org>"
WEB_PAGE = re.compile(r"\s*<!doctype\s+(html|netscape)", re.IGNORECASE)
JSON_OR_RTF = re.compile(r'\s*(\{|\[\s*[{"])')


def read(body: bytes, name: str) -> Watchlist:
    """Parse a file. Raises `InputError`, with `name` in its message, if the file is not a list of sites."""
    if len(body) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB, the limit for a list of sites.")
    if body.startswith(XLS_START):
        raise InputError(f"{name} is an old or password-protected workbook: save it as .xlsx, or as CSV in UTF-8.")
    if body.startswith(ZIP_START):
        from pubwatch.watchlist.workbook import read_workbook  # openpyxl is slow to import

        found = read_workbook(body, name)
    else:
        found = _read_text_file(body, name)
    if not found.entries and not found.refusals:
        raise InputError(f"{name} holds no web address.")
    return found


def _read_text_file(body: bytes, name: str) -> Watchlist:
    charset = html_body_declared_encoding(body) if body.startswith(b"<?xml") else None  # OPML may declare one
    text = decode(body, charset and f"text/xml; charset={charset}")
    if "\0" in text or JSON_OR_RTF.match(text):
        raise InputError(f"{name} is not a list of sites: save it as plain text, CSV or OPML, in UTF-8.")
    if WEB_PAGE.match(text):
        raise InputError(f"{name} is a web page, not a list of sites in text, CSV or OPML.")
    lines = io.StringIO(text, newline=None).readlines()
    if len(lines) > MAX_LINES:
        raise InputError(f"{name} has more than {MAX_LINES:,} lines, the limit for a list of sites.")
    if MARKUP.match(text):
        return read_opml("".join(lines), name)
    return table.read_into(Watchlist()) if (table := find_table(lines)) else read_text(lines)
