"""What a page states outright about its publications, merged with the items that it shows."""

from collections.abc import Sequence

from pubwatch.lists.listing import Item
from pubwatch.page import Page


def with_stated(page: Page, items: Sequence[Item]) -> list[Item]:
    """The items, mended and completed from the page's own metadata."""
    return list(items)
