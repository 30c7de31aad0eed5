"""Discovery in a crawl's WARC files: every page is sketched first, and then each site is judged as a whole."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from pubwatch.discovery.method import Method
from pubwatch.discovery.records import Candidate, Markup, Sketch
from pubwatch.discovery.shelf import opened_shelf
from pubwatch.discovery.sketching import sketches_of
from pubwatch.discovery.stages import candidates
from pubwatch.discovery.warc import Tell, markup_in, skipped
from pubwatch.errors import InputError


def discover_in(
    paths: Sequence[str],
    method: Method,
    on_trouble: Tell,
    on_page: Callable[[int], None] | None = None,
    on_skip: Tell | None = None,
) -> Iterator[Candidate]:
    """The candidates of all the files, in the order of their addresses. Of two captures of a URL the later one counts.

    `on_trouble` is told of each file that is unreadable or damaged, and `on_skip` (or else `on_trouble`) of each page
    that is left out. `on_page` is given the number of pages read so far.
    """
    numbers = count(1)

    def counted(sketch: Sketch) -> Sketch:
        if on_page:
            on_page(next(numbers))
        return sketch

    with opened_shelf() as shelf:
        for path in paths:
            shelf.add(map(counted, sketches_in(path, method, on_trouble, on_skip or on_trouble)))
        for batch in shelf.batches():
            yield from candidates(batch, method)
            batch.clear()  # or two huge sites would be in memory at once


def sketches_in(path: str, method: Method, on_trouble: Tell, on_skip: Tell) -> Iterator[Sketch]:
    """All the work that one file needs, whatever the others hold."""
    pages = _readable(path, on_trouble, on_skip)
    return sketches_of(pages, method, lambda problem: on_skip(skipped(path, problem)))


def _readable(path: str, on_trouble: Tell, on_skip: Tell) -> Iterator[Markup]:
    try:
        yield from markup_in(path, on_trouble, on_skip)
    except InputError as problem:
        on_trouble(str(problem))
