"""The researcher whose page it is."""

from pubwatch.page import Page


def owner_of(page: Page) -> str | None:
    """The one person whom the page names as its owner. None for a lab or a department, and in doubt."""
    return None
