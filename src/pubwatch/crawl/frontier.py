"""The pages still to visit: the most promising first, and otherwise in the order found."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from pubwatch.fetch.urls import PageKey, page_key

MAX_ANCHORS = 8


@dataclass(slots=True)
class Lead:
    """A page to visit, and what the links to it say of it."""

    url: str
    priority: float = 0.0
    #: That of the most promising link is first.
    anchors: tuple[str, ...] = ()
    #: It is the entry page, one of its frames, or where it refreshes to.
    is_entry: bool = False
    #: The first page found to link to it.
    source: str = ""

    def merge(self, other: "Lead") -> None:
        ranked = (other, self) if other.priority > self.priority else (self, other)
        self.anchors = _distinct(anchor for lead in ranked for anchor in lead.anchors)
        self.priority = ranked[0].priority
        self.is_entry |= other.is_entry
        self.source = self.source or other.source


class Frontier:
    def __init__(self) -> None:
        self._waiting: dict[PageKey, Lead] = {}
        self._visited: set[PageKey] = set()
        self._heap: list[tuple[float, int, PageKey]] = []
        self._order = count()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, lead: Lead) -> None:
        if (key := page_key(lead.url)) in self._visited:
            return
        earlier = self._waiting.get(key)
        if earlier is None or lead.priority > earlier.priority:
            heapq.heappush(self._heap, (-lead.priority, next(self._order), key))
        if earlier is None:
            self._waiting[key] = lead
        else:
            earlier.merge(lead)

    def pop(self) -> Lead:
        """The best lead, which from now on counts as visited."""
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
