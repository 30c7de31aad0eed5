"""Reads a document's bytes into a `Page`."""

from pubwatch.page.document import Link, Page
from pubwatch.page.lines import ICON, Line, Run, Style
from pubwatch.page.reader import document_format, read_page

__all__ = ["ICON", "Line", "Link", "Page", "Run", "Style", "document_format", "read_page"]
