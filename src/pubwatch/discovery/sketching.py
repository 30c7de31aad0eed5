"""A page to its sketch."""

from pubwatch.discovery.addresses import address_of, link_id
from pubwatch.discovery.keywords import normalised
from pubwatch.discovery.method import Method
from pubwatch.discovery.profile import profile_of
from pubwatch.discovery.records import Sketch
from pubwatch.page import Page


def text_of(page: Page) -> list[bytes]:
    """The words in which keywords are looked for."""
    return normalised(page.title) + normalised(page.text)


def sketch_of(page: Page, url: str, method: Method) -> Sketch:
    """`url` is the one to report. The page's own is that as `web_url` gives it. Raises `LimitError`."""
    address = address_of(page.url or url)
    links = dict.fromkeys(filter(None, (link_id(address.site, url, link.url) for link in page.links)))
    return Sketch(url, address, method.keywords.vector(text_of(page)), b"".join(links), profile=profile_of(page))
