"""The queue of pages to visit, by priority and then in the order found."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from pubwatch.fetch.urls import PageKey, page_key

MAX_ANCHORS = 8


@dataclass(slots=True)
class PageRequest:
    """A page to visit, with what is known from the links to it."""

    url: str
    priority: float = 0.0
    #: The texts of the links to it, starting with the link of highest priority.
    anchors: tuple[str, ...] = ()
    #: True for the entry page, its frames and the target of its meta refresh.
    is_entry: bool = False
    #: The first page found to link to it.
    source: str = ""

    def merge(self, other: "PageRequest") -> None:
        ranked = (other, self) if other.priority > self.priority else (self, other)
        self.anchors = _distinct(anchor for request in ranked for anchor in request.anchors)
        self.priority = ranked[0].priority
        self.is_entry |= other.is_entry
        self.source = self.source or other.source


class Frontier:
    def __init__(self) -> None:
        self._waiting: dict[PageKey, PageRequest] = {}
        self._visited: set[PageKey] = set()
        self._heap: list[tuple[float, int, PageKey]] = []
        self._order = count()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, request: PageRequest) -> None:
        if (key := page_key(request.url)) in self._visited:
            return
        earlier = self._waiting.get(key)
        if earlier is None or request.priority > earlier.priority:
            heapq.heappush(self._heap, (-request.priority, next(self._order), key))
        if earlier is None:
            self._waiting[key] = request
        else:
            earlier.merge(request)

    def pop(self) -> PageRequest:
        """Remove the request with the highest priority, mark its page as visited, and return it."""
        while (key := heapq.heappop(self._heap)[2]) not in self._waiting:
            pass  # it was visited through a better link, or through a redirect
        self._visited.add(key)
        return self._waiting.pop(key)

    def mark_visited(self, url: str) -> None:
        self._visited.add(key := page_key(url))
        self._waiting.pop(key, None)

    def forget(self, url: str) -> None:
        self._visited.discard(page_key(url))

    def has_visited(self, url: str) -> bool:
        return page_key(url) in self._visited


def _distinct(anchors: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(anchors))[:MAX_ANCHORS]
