"""The one way to make a `Page`. The reader for a document's format is chosen here."""

from w3lib.encoding import html_to_unicode

from pubwatch.page import limits
from pubwatch.page.document import Page
from pubwatch.page.html.document import HtmlPage


def read_page(
    body: bytes | str, url: str | None = None, content_type: str | None = None, *, name: str | None = None
) -> Page:
    """Parse a document. Without a `url`, its links stay as written.

    Raise `LimitError` if it is past a limit, as its `lines` and `links` also may. That error calls it `name`.
    """
    name = name or url or "The page"
    limits.check_size(name, len(body))
    return HtmlPage(body if isinstance(body, str) else html_to_unicode(content_type, body)[1], url, name)
