"""A page to its sketch, with no more work than the method needs."""

from array import array

from pubwatch.discovery.addresses import address_of
from pubwatch.discovery.keywords import normalised
from pubwatch.discovery.links import linked_pages, worded_links
from pubwatch.discovery.method import Method
from pubwatch.discovery.profile import profile_of
from pubwatch.discovery.records import Sketch
from pubwatch.discovery.signs import look_at
from pubwatch.discovery.terms import first_terms, linear
from pubwatch.discovery.thresholds import HOPELESS
from pubwatch.page import Page


def text_of(page: Page) -> list[bytes]:
    """The words in which keywords are looked for."""
    return normalised(page.title) + normalised(page.text)


def sketch_of(page: Page, url: str, method: Method) -> Sketch:
    """`url` is the one to report. The page's own is that as `web_url` gives it. The page is used up."""
    address, title, text = address_of(page.url or url), normalised(page.title), normalised(page.text)
    vector = method.keywords.vector(title + text)
    if method.rough and method.model:
        return Sketch(url, address, vector, linked_pages(page, address.site))
    score = linear("first").score(first_terms(address, title, text, vector))
    if method.rough:
        return Sketch(url, address, vector, linked_pages(page, address.site), score)
    links, anchors = worded_links(page, address.site)
    if score < HOPELESS:
        return Sketch(url, address, vector, links, score, anchors)
    profile = profile_of(page)
    look = look_at(page, address, profile)
    signs = array("f", [linear("content").score(look.terms), *look.signs])
    return Sketch(url, address, vector, links, score, anchors, signs.tobytes(), profile)
