"""Pages to their sketches, with no more work than the method needs. Each step is taken for many pages at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from pubwatch.discovery.homepages.addresses import address_of
from pubwatch.discovery.homepages.features import View, look_at, view_of
from pubwatch.discovery.homepages.links import linked_pages, worded_links
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.paths import address_terms
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.homepages.terms import Part, first_terms, linear
from pubwatch.discovery.homepages.thresholds import HOPELESS
from pubwatch.discovery.keywords import Keywords, Texts
from pubwatch.page import Page
from pubwatch.page.html.skim import skim
from pubwatch.page.limits import LimitError
from pubwatch.warc.batches import bundled
from pubwatch.warc.pages import Markup


class Bundle:
    """Some pages, skimmed."""

    def __init__(self, pages: Sequence[Markup], keywords: Keywords) -> None:
        self.pages = pages
        self._addresses = [address_of(page.url) for page in pages]
        self._skims = [skim(page.html) for page in pages]
        self._texts = Texts.of(each.text for each in self._skims)
        self._vectors = keywords.vectors(self._texts)

    def terms(self) -> list[Part]:
        titles = Texts.of(each.title for each in self._skims)
        are_entries = np.array([address.is_entry for address in self._addresses])
        return first_terms(titles, self._texts, self._vectors, address_terms(self._addresses), are_entries)

    def sketches(self, scores: Iterable[float], *, are_worded: bool) -> Iterator[Sketch]:
        """Without signs and profiles."""
        columns = self.pages, self._addresses, self._skims, self._vectors.tolist(), scores
        for page, address, skimmed, vector, score in zip(*columns, strict=True):
            given = skimmed.links, page.url, address.site
            links, anchors = worded_links(*given) if are_worded else (linked_pages(*given), b"")
            yield Sketch(page.reported, address, vector, links, score, anchors)

    def view(self, at: int) -> View:
        """Parses a page. Raises `LimitError`."""
        page = self.pages[at]
        return view_of(Page(page.html, page.url), self._addresses[at], len(self._skims[at].text))


def sketches_of(
    pages: Iterable[Markup], method: Method, on_skip: Callable[[LimitError], None] | None = None
) -> Iterator[Sketch]:
    """A page that the second stage needs and cannot parse is left out, and `on_skip` is told why."""
    for some in bundled(pages, lambda page: len(page.html)):
        bundle = Bundle(some, method.keywords)
        is_scored = not (method.rough and method.model)
        scores = linear("first").scores(bundle.terms(), len(some)) if is_scored else np.zeros(len(some))
        sketches = dict(enumerate(bundle.sketches(scores.tolist(), are_worded=not method.rough)))
        views = {}
        for at in [] if method.rough else np.flatnonzero(scores >= HOPELESS).tolist():
            try:
                views[at] = bundle.view(at)
            except LimitError as problem:
                del sketches[at]
                if on_skip:
                    on_skip(problem)
        for (at, view), signs in zip(views.items(), _signs(list(views.values())), strict=True):
            sketches[at] = sketches[at]._replace(signs=signs, profile=view.profile)
        yield from sketches.values()


def sketch_of(page: Page, url: str, method: Method) -> Sketch:
    """`url` is the one to report. `page.url` is the same, as `web_url` gives it."""
    return next(sketches_of([Markup(url, page.url or url, page.html)], method))


def _signs(views: Sequence[View]) -> list[bytes]:
    if not views:
        return []
    terms, signs = look_at(views)
    return [row.tobytes() for row in np.c_[linear("content").scores(terms, len(views)), signs].astype(np.float32)]
