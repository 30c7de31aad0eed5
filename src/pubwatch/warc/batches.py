"""Group pages into batches. Running one step on many pages in a row keeps its code and tables in the CPU cache."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
#: No further page is added to a batch of this size.
BATCH_PAGES, BATCH_BYTES = 500, 1_000_000


def batched(
    pages: Iterable[Item], size_of: Callable[[Item], int], max_count: int = BATCH_PAGES
) -> Iterator[list[Item]]:
    batch, size = [], 0
    for page in pages:
        batch.append(page)
        size += size_of(page)
        if len(batch) >= max_count or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
