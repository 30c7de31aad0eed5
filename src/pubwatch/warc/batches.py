"""Pages in bundles. A step taken for many pages in a row finds its code and tables in the processor's caches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
#: A bundle takes on no further page once it is this large.
BUNDLE_PAGES, BUNDLE_BYTES = 500, 1_000_000


def bundled(pages: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    bundle, size = [], 0
    for page in pages:
        bundle.append(page)
        size += size_of(page)
        if len(bundle) >= BUNDLE_PAGES or size >= BUNDLE_BYTES:
            yield bundle
            bundle, size = [], 0
    if bundle:
        yield bundle
