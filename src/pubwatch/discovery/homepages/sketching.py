"""Turns pages into sketches, in batches, and does only the steps that the method needs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.discovery.homepages.features import PageSummary, content_features, summarise_page
from pubwatch.discovery.homepages.links import linked_pages, linked_pages_with_anchors
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.paths import address_terms
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.homepages.terms import Part, first_terms, load_linear
from pubwatch.discovery.homepages.thresholds import MIN_OWN_LOG_ODDS
from pubwatch.discovery.keywords import Keywords, Texts
from pubwatch.page import Page, read_page
from pubwatch.page.html.document import skim_page
from pubwatch.page.html.skim import skim
from pubwatch.page.limits import LimitError
from pubwatch.warc.batches import batched
from pubwatch.warc.pages import RawPage


class ParsedPage(NamedTuple):
    """Takes the place of `RawPage` for a page that is already read."""

    reported: str
    url: str
    page: Page


class SkimmedBatch:
    """A batch of skimmed pages."""

    def __init__(self, pages: Sequence[RawPage | ParsedPage], keywords: Keywords) -> None:
        self.pages = pages
        self._addresses = [parse_address(page.url) for page in pages]
        self._skims = [skim(each.html) if isinstance(each, RawPage) else skim_page(each.page) for each in pages]
        self._texts = Texts.of(each.text for each in self._skims)
        self._vectors = keywords.vectors(self._texts)

    def terms(self) -> list[Part]:
        titles = Texts.of(each.title for each in self._skims)
        are_entries = np.array([address.is_entry for address in self._addresses])
        return first_terms(titles, self._texts, self._vectors, address_terms(self._addresses), are_entries)

    def sketches(self, scores: Iterable[float], *, are_worded: bool) -> Iterator[Sketch]:
        """Yield the sketches, without second-stage features and profiles."""
        columns = self.pages, self._addresses, self._skims, self._vectors.tolist(), scores
        for page, address, skimmed, vector, score in zip(*columns, strict=True):
            given = skimmed.links, page.url, address.site
            links, anchors = linked_pages_with_anchors(*given) if are_worded else (linked_pages(*given), b"")
            yield Sketch(page.reported, address, vector, links, score, anchors)

    def view(self, at: int) -> PageSummary:
        """Parse one page of the batch. Raise `LimitError` if it is past a limit."""
        each = self.pages[at]
        page = read_page(each.html, each.url) if isinstance(each, RawPage) else each.page
        return summarise_page(page, self._addresses[at], len(self._skims[at].text))


def sketch_pages(
    pages: Iterable[RawPage], method: Method, on_skip: Callable[[LimitError], None] | None = None
) -> Iterator[Sketch]:
    """Yield a sketch for each page. If the second stage cannot parse one, skip it and pass the error to `on_skip`."""
    for some in batched(pages, lambda page: len(page.html)):
        yield from _sketch_bundle(SkimmedBatch(some, method.keywords), method, on_skip)


def sketch_page(page: Page, url: str, method: Method) -> Sketch:
    """Sketch one page. `url` is the one to report, and `page.url` is its form from `web_url`."""
    [sketch] = _sketch_bundle(SkimmedBatch([ParsedPage(url, page.url or url, page)], method.keywords), method)
    return sketch


def _sketch_bundle(
    bundle: SkimmedBatch, method: Method, on_skip: Callable[[LimitError], None] | None = None
) -> Iterable[Sketch]:
    size, is_scored = len(bundle.pages), not (method.rough and method.model)
    scores = load_linear("first").scores(bundle.terms(), size) if is_scored else np.zeros(size)
    sketches = dict(enumerate(bundle.sketches(scores.tolist(), are_worded=not method.rough)))
    views = {}
    for at in [] if method.rough else np.flatnonzero(scores >= MIN_OWN_LOG_ODDS).tolist():
        try:
            views[at] = bundle.view(at)
        except LimitError as error:
            del sketches[at]
            if on_skip:
                on_skip(error)
    for (at, view), features in zip(views.items(), _pack_features(list(views.values())), strict=True):
        sketches[at] = sketches[at]._replace(features=features, profile=view.profile)
    return sketches.values()


def _pack_features(views: Sequence[PageSummary]) -> list[bytes]:
    if not views:
        return []
    terms, features = content_features(views)
    return [
        row.tobytes() for row in np.c_[load_linear("content").scores(terms, len(views)), features].astype(np.float32)
    ]
