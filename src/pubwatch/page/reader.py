"""Chooses the reader for a document's format."""

from pubwatch.page.document import Page


def read_page(
    body: bytes | str, url: str | None = None, content_type: str | None = None, *, name: str | None = None
) -> Page:
    """Parse a document. Without a `url`, its links stay as written.

    Raise `LimitError` if it is past a limit, as its `lines` and `links` also may. That error calls it `name`.
    """
    return Page(body, url, content_type, name=name)
