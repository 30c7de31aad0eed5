"""Reads a data file or a script as a list."""

from dataclasses import replace

from pubwatch.lists.data_files.detection import DataFormat, data_format
from pubwatch.lists.items.blocks import find_items
from pubwatch.lists.results import Item
from pubwatch.metadata.bibtex import read_bibtex
from pubwatch.page import Page, read_page
from pubwatch.page.lines import plain_line
from pubwatch.text.decoding import decode

__all__ = ["DataFormat", "data_format", "read_data_file"]


def read_data_file(
    body: bytes,
    url: str | None,
    content_type: str | None,
    format: DataFormat,
    *,
    name: str | None = None,
    base_url: str | None = None,
) -> tuple[Page, tuple[Item, ...]]:
    """Return the file as a page, and its items."""
    text = decode(body, content_type)
    if format == "markdown":
        from markdown_it import MarkdownIt

        page = read_page(MarkdownIt().render(text), base_url or url, name=name)
        return page, find_items(page)
    found = [replace(each, text=each.title or "", source=url, confidence=0.95) for each in read_bibtex(text)]
    page = Page(url=url, base_url=base_url or url, lines=tuple(plain_line(each.text) for each in found))
    return page, tuple(Item(range(at, at + 1), each) for at, each in enumerate(found))
