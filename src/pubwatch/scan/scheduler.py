"""Schedules scans on the engine. On workers, each host belongs to one task at a time, which keeps its pace."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pubwatch.engine import Engine, TaskStatus, without_secrets
from pubwatch.fetch import canonical_url
from pubwatch.fetch.hosts import Hosts, host_key
from pubwatch.fetch.orcid_ids import id_at
from pubwatch.scan.results import Scan, ScanJob, Site
from pubwatch.scan.state import PageState
from pubwatch.scan.tasks import HandedBack, PageRead, Scanner
from pubwatch.settings import Settings

OnPage = Callable[[Site, PageState], None]

#: How many hosts one worker crawls at once.
HOSTS_AT_ONCE = 32
#: No further sites are taken while this many are in memory.
MAX_SITES = 2000
#: A site that is handed back this often is scanned last, by a task that owns every host.
MAX_RETURNS = 3


@dataclass(slots=True, eq=False)
class _Visit:
    #: The sites that have not come back yet.
    orders: deque[ScanJob]
    hosts: frozenset[str]
    returns: int = 0
    #: Its worker has died once. It gets one to itself, so that a second death can be blamed on it.
    is_suspect: bool = False

    @property
    def owns_all(self) -> bool:
        return self.returns >= MAX_RETURNS


class Scheduler:
    """Calls `on_page` for each page that is read in this process, and for the entry page of a site on a worker."""

    def __init__(self, engine: Engine, settings: Settings, *, one_off: bool, on_page: OnPage | None) -> None:
        self._engine, self._on_page = engine, on_page or (lambda site, page: None)
        self._visitor, self._hosts = Scanner(without_secrets(settings), one_off), Hosts(settings.delay)
        self._waiting: list[_Visit] = []
        self._running: dict[int, _Visit] = {}
        self._owned: set[str] = set()
        self._sites = 0

    def scans(self, batches: Iterable[Sequence[ScanJob]]) -> Iterator[Scan]:
        """Yield each order's scan as it finishes. A batch is taken when there is room, and holds whole hosts."""
        coming = iter(batches)
        self._fill(coming)
        while self._running or self._waiting:
            report = self._engine.receive()
            if report and (scan := self._take(*report)):
                self._sites -= 1
                yield scan
            if not report or isinstance(report[1], TaskStatus):
                self._fill(coming)

    def _fill(self, batches: Iterator[Sequence[ScanJob]]) -> None:
        self._start_ready()
        while not self._sites or (self._sites < MAX_SITES and self._engine.has_room(HOSTS_AT_ONCE)):
            if (batch := next(batches, None)) is None:
                return
            by_hosts: defaultdict[tuple[str, frozenset[str]], deque[ScanJob]] = defaultdict(deque)
            for order in batch:
                own = host_key(order.site.url)
                others = () if self._engine.is_in_process else _known_hosts(order, self._visitor.settings)
                by_hosts[own, frozenset({own, *others})].append(order)
            self._waiting += (_Visit(orders, hosts) for (_, hosts), orders in by_hosts.items())
            self._sites += len(batch)
            self._start_ready()

    def _start_ready(self) -> None:
        if any(visit.owns_all for visit in self._running.values()):
            return
        for visit in sorted(self._waiting, key=lambda visit: (visit.owns_all, not visit.is_suspect)):
            if not self._engine.has_room(HOSTS_AT_ONCE):
                return
            is_free = not self._running if visit.owns_all else self._owned.isdisjoint(visit.hosts)
            if is_free and (not visit.is_suspect or self._engine.has_room(1)):
                self._start(visit)

    def _start(self, visit: _Visit) -> None:
        if self._engine.is_in_process:
            task = partial(self._visitor.visit_here, list(visit.orders), self._hosts)
        else:
            owned = None if visit.owns_all else visit.hosts
            task = partial(self._visitor.visit, list(visit.orders), owned, self._hosts.paces(owned))
        self._waiting.remove(visit)
        self._running[self._engine.start(task, alone=visit.is_suspect or visit.owns_all)] = visit
        self._owned |= visit.hosts

    def _take(self, number: int, content: object) -> Scan | None:
        visit = self._running[number]
        match content:
            case PageRead(site, page):
                self._on_page(site, page)
            case Scan():
                visit.orders.popleft()
                if content.pages and not self._engine.is_in_process:
                    self._on_page(content.site, content.pages[0])
                return content
            case HandedBack(hosts):
                again = deque([visit.orders.popleft()])
                self._waiting.append(_Visit(again, visit.hosts | hosts, visit.returns + 1, visit.is_suspect))
            case list(paces):
                self._hosts.adopt(paces)
            case TaskStatus():
                del self._running[number]
                self._owned -= visit.hosts
                return self._recover(visit) if content is TaskStatus.DIED else None
        return None

    def _recover(self, visit: _Visit) -> Scan | None:
        """The sites that a dead worker had not finished are scanned again. Only the first can have killed it."""
        self._hosts.adopt(pace._replace(idle=0) for pace in self._hosts.paces(visit.hosts))
        if not visit.orders:
            return None
        first = visit.orders.popleft()
        if visit.is_suspect:
            return Scan(first.site, error=f"{first.site.url} could not be read: its worker process died twice.")
        self._waiting.append(_Visit(deque([first]), visit.hosts, visit.returns, is_suspect=True))
        if visit.orders:
            self._waiting.append(visit)
        return None


def _known_hosts(order: ScanJob, settings: Settings) -> set[str]:
    """Return the hosts that the site led to last time. A task that owns them need not hand the site back."""
    if id_at(order.site.url):
        return {host_key(canonical_url(settings.orcid_url))}
    files = (url for page in order.last for file in page.bibliographies for url in (file.url, file.found_at))
    pages = (url for page in order.last for url in (page.url, page.route.linked_as))
    return {host_key(url) for url in (*pages, *files) if url}
