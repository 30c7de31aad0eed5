"""Reduces a CV to what may be stored."""

from collections.abc import Sequence

from pubwatch.lists.owner import find_owner
from pubwatch.lists.results import Item
from pubwatch.page import Page
from pubwatch.page.conversion.markup import write_block, write_document


def keep_publications(page: Page, items: Sequence[Item]) -> bytes:
    """Return an HTML document with only the owner's name and the publications."""
    blocks = [write_block("p", [page.lines[n].runs for n in item.lines]) for item in items if not item.dropped]
    return write_document(find_owner(page) or "", ["<h2>Publications</h2>", *blocks]).encode()
