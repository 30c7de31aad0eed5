"""Schedules scans on the engine. On workers, each host belongs to one task at a time, which keeps its pace."""

import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from pubwatch.crawl.sitemaps import Sitemaps
from pubwatch.engine import Engine, without_secrets
from pubwatch.fetch.hosts import Hosts, HostState, host_key
from pubwatch.scan.results import Scan, Site
from pubwatch.scan.state import PageState
from pubwatch.scan.tasks import HandedBack, OnPage, Order, Scanner, Visited
from pubwatch.settings import Settings

Result = TypeVar("Result")

#: How many hosts one worker crawls at once.
HOSTS_AT_ONCE = 32
#: No further sites are taken while this many are in memory.
MAX_SITES = 2000
#: A site that is handed back this often is scanned last, by a task that owns every host.
MAX_RETURNS = 3
#: A worker's task takes up to this many sites of a host, since a task costs about as much as an unchanged site.
SITES_PER_TASK = 16
#: It returns those that it has not begun after this long.
TASK_SECONDS = 10.0
#: Results are yielded together once there are this many.
MAX_RESULTS = 250


@dataclass(slots=True, eq=False)
class _Visit(Generic[Result]):
    """Sites that need the same hosts, and are scanned in turn."""

    orders: deque[Order[Result]]
    hosts: frozenset[str]
    returns: int = 0
    #: Its worker has died once. It is scanned alone, so that a second death can be blamed on it.
    is_suspect: bool = False
    #: What its tasks have read of the host: as a worker returned it, or in this process.
    host_files: bytes = b""
    sitemaps: Sitemaps = field(default_factory=Sitemaps)

    @property
    def is_alone(self) -> bool:
        return self.is_suspect or self.returns >= MAX_RETURNS


class Scheduler(Generic[Result]):
    """Calls `on_page`, in the caller's thread, for each page that is read in this process."""

    def __init__(self, engine: Engine, settings: Settings, *, one_off: bool, on_page: OnPage | None) -> None:
        self._engine, self._on_page = engine, on_page or (lambda site, page: None)
        self._scanner, self._hosts = Scanner(without_secrets(settings), one_off, TASK_SECONDS), Hosts(settings.delay)
        self._waiting: list[_Visit[Result]] = []
        self._alone: deque[_Visit[Result]] = deque()
        self._running: dict[Future[Visited[Result]], tuple[_Visit[Result], list[Order[Result]]]] = {}
        self._owned: set[str] = set()
        self._pages: deque[tuple[Site, PageState]] = deque()
        self._sites = 0

    def run(self, batches: Iterable[Sequence[Order[Result]]], gather_seconds: float = 0) -> Iterator[list[Result]]:
        """Yield the orders' results. Each waits up to `gather_seconds` for others to be yielded with it.

        A batch of orders is taken when there is room, and holds whole hosts.
        """
        coming, deadline = iter(batches), 0.0
        results: list[Result] = []
        self._fill(coming)
        while self._running:
            done = self._engine.wait(self._running)
            while self._pages:
                self._on_page(*self._pages.popleft())
            if not results:
                deadline = time.monotonic() + gather_seconds
            if done:
                results += (result for future in done for result in self._take(future))
                self._fill(coming)
            if results and (time.monotonic() >= deadline or len(results) >= MAX_RESULTS or not self._running):
                yield results
                results = []

    def _has_room(self) -> bool:
        is_exclusive = len(self._running) == 1 and next(iter(self._running.values()))[0].is_alone
        return len(self._running) < HOSTS_AT_ONCE * self._engine.size and not is_exclusive

    def _fill(self, batches: Iterator[Sequence[Order[Result]]]) -> None:
        self._start_waiting()
        while self._sites < MAX_SITES and self._has_room() and (batch := next(batches, None)) is not None:
            by_host: defaultdict[str, deque[Order[Result]]] = defaultdict(deque)
            for order in batch:
                by_host[host_key(order.site.url)].append(order)
            self._waiting += (_Visit(orders, frozenset([host])) for host, orders in by_host.items())
            self._sites += len(batch)
            self._start_waiting()
        if self._alone and not self._running:
            self._start(self._alone.popleft())

    def _start_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        for at, visit in enumerate(waiting):
            if not self._has_room():
                self._waiting += waiting[at:]
                return
            if self._owned.isdisjoint(visit.hosts):
                self._start(visit)
            else:
                self._waiting.append(visit)

    def _start(self, visit: _Visit[Result]) -> None:
        scanner, submit = self._scanner, self._engine.submit
        if self._engine.is_in_process:
            orders = [visit.orders.popleft()]
            future = submit(scanner.scan_here, orders[0], self._hosts, visit.sitemaps, self._note_page)
        else:
            owned = None if visit.returns >= MAX_RETURNS else visit.hosts
            paces = self._hosts.paces(owned)
            orders = [visit.orders.popleft() for _ in range(min(SITES_PER_TASK, len(visit.orders)))]
            paces = _just_asked(paces) if self._engine.reruns_tasks else paces
            future = submit(scanner.scan_host, orders, owned, paces, visit.host_files)
        self._running[future] = visit, orders
        self._owned |= visit.hosts

    def _note_page(self, site: Site, page: PageState) -> None:
        self._pages.append((site, page))

    def _take(self, future: Future[Visited[Result]]) -> list[Result]:
        visit, orders = self._running.pop(future)
        self._owned -= visit.hosts
        try:
            visited = future.result()
        except BrokenExecutor:
            results = self._recover(visit, orders)
        else:
            self._hosts.adopt(visited.paces)
            visit.host_files, results = visited.host_files, []
            visit.orders.extendleft(reversed(orders[len(visited.results) :]))
            for order, result in zip(orders, visited.results, strict=False):
                if isinstance(result, HandedBack):
                    hosts, returns = visit.hosts | result.hosts, visit.returns + result.was_begun
                    self._queue(replace(visit, orders=deque([order]), hosts=hosts, returns=returns))
                else:
                    results.append(result)
        if visit.orders:
            self._queue(visit)
        else:
            self._hosts.forget_robots(orders[0].site.url)
        self._sites -= len(results)
        return results

    def _queue(self, visit: _Visit[Result]) -> None:
        (self._alone if visit.is_alone else self._waiting).append(visit)

    def _recover(self, visit: _Visit[Result], orders: Sequence[Order[Result]]) -> list[Result]:
        """Queue the sites of a dead worker again. Return the result of one that has now killed two."""
        self._hosts.adopt(_just_asked(self._hosts.paces(visit.hosts)))
        if not visit.is_suspect:
            self._alone += (replace(visit, orders=deque([order]), is_suspect=True) for order in orders)
            return []
        [order] = orders
        failed = Scan(order.site, error=f"{order.site.url} could not be read: its worker process died twice.")
        return [order.finish(order.load(), failed)]


def _just_asked(paces: Iterable[HostState]) -> list[HostState]:
    """A worker that has died may have asked these hosts a moment ago."""
    return [pace._replace(idle=0) for pace in paces]
