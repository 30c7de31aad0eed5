"""Reduces a CV to what may be stored."""

from collections.abc import Sequence

from pubwatch.lists.items.sections import find_sections, line_numbers, narrow_sections, write_excerpt
from pubwatch.lists.owner import find_owner
from pubwatch.lists.results import Item
from pubwatch.page import Page


def keep_publications(page: Page, items: Sequence[Item]) -> bytes:
    """Return an HTML document with only the owner's name and the sections of these items, and no contact details.

    It is the text that the items were parsed from, so `read_page` and `find_items` give the same citations for it.
    """
    return write_excerpt(
        page, find_owner(page), line_numbers(narrow_sections(page, find_sections(page), items))
    ).encode()
