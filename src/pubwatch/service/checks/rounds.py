"""Runs a round of checks: leases the hosts, scans their sites, and stores each result."""

from collections.abc import Generator, Iterator, Sequence
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from pubwatch import scan
from pubwatch.engine import Engine, in_process, open_engine
from pubwatch.scan.results import ScanJob
from pubwatch.scan.scheduler import OnPage, Scheduler
from pubwatch.scan.snapshot import Snapshot
from pubwatch.service.checks import retry_after
from pubwatch.service.checks.outcomes import Outcome, Round, load_snapshots, store_scan
from pubwatch.service.db.clock import reset_future_times
from pubwatch.service.db.leases import Holder, exchange, leased
from pubwatch.service.delivery import Channels, failure_alerts
from pubwatch.service.models import Event, Site, Subscription, User
from pubwatch.service.researchers import people
from pubwatch.settings import Settings

#: This many hosts are leased together, and their stored pages loaded, whenever there is room for more.
HOSTS_PER_BATCH = 64
#: One more worker process is worth starting for this many sites to check, or this many to crawl whole.
CHECKS_PER_WORKER, CRAWLS_PER_WORKER = 1000, 100
#: A little under a week, so that the seventh night counts even if its check starts early.
RECRAWL_AFTER = timedelta(days=6, hours=12)
#: A move takes a check of the old address, one of the new, and one of a site that was followed there already.
MAX_PASSES = 3


def followed_sites(user: User | None = None) -> QuerySet[Site]:
    """Return the sites that this user follows, or that anyone does."""
    followed = Q(subscriptions__user=user) if user else Q(subscriptions__isnull=False)
    return Site.objects.filter(followed).distinct().order_by("id")


def due_sites(*, everything: bool = False, user: User | None = None) -> QuerySet[Site]:
    """Return the sites that are due and not paused. A site leaves this set once any process has checked it."""
    reset_future_times()
    now = timezone.now()
    due = Q(due_at__lte=now) & ~Q(host__in=retry_after.delayed_hosts())
    wanted = Q(subscriptions__is_paused=False) & (Q(subscriptions__user=user) if user else Q())
    sites = Site.objects.filter(wanted).distinct().order_by("id")
    return sites.filter(due | ~Q(checked_at__gte=now) if everything else due)


def check(sites: QuerySet[Site], settings: Settings, on_page: OnPage | None = None) -> Generator[Outcome, None, None]:
    """Check the sites, and yield the outcome of each once it is committed, while its host is still leased."""
    round_ = Round(settings, Channels(settings), timezone.now())
    checked = []
    with open_engine(settings, _count_useful_workers(sites, round_)) as engine:
        for outcome in _check_on(engine, sites, round_, on_page):
            if not outcome.skipped:
                checked.append(outcome.site)
            yield outcome
    failure_alerts.review(checked, round_.channels)


def check_now(sites: QuerySet[Site], settings: Settings, on_page: OnPage) -> Generator[Outcome, None, None]:
    """Check a few sites between two rounds. Only the rounds notify users of failing sites."""
    with in_process() as engine:
        yield from _check_on(engine, sites, Round(settings, Channels(settings), timezone.now()), on_page)


def find_unprinted(sites: QuerySet[Site], settings: Settings) -> Generator[tuple[Site, list[Event]], None, None]:
    """Yield the events that `serve` or a killed check left unprinted, site by site, while the host is leased."""
    events = Event.with_older.filter(is_printed=False, site__subscriptions__added_at__lte=F("at")).distinct()
    if left := list(sites.filter(id__in=events.values("site"))):
        with leased({site.lease for site in left}, settings.home) as holder:
            for site in left:
                if site.lease in holder.names:  # otherwise that check is still running, and is about to print them
                    yield site, list(events.filter(site=site).order_by("id"))


def _count_useful_workers(sites: QuerySet[Site], round_: Round) -> int:
    crawls = sites.exclude(crawled_at__gt=round_.began - RECRAWL_AFTER).count()
    return sites.count() // CHECKS_PER_WORKER + crawls // CRAWLS_PER_WORKER


def _check_on(engine: Engine, sites: QuerySet[Site], round_: Round, on_page: OnPage | None) -> Iterator[Outcome]:
    """Check the sites, and then those that a move has made due again, each under the lease of its new host."""
    for _ in range(MAX_PASSES):
        again = []
        for outcome in _check_once(engine, sites, round_, on_page):
            if outcome.is_due_again:
                again.append(outcome.site.id)
            if outcome.events or not outcome.is_due_again:
                yield outcome
        if not again:
            break
        sites = Site.objects.filter(id__in=again).exclude(host__in=retry_after.delayed_hosts()).order_by("id")
    people.update_stale()


def _check_once(engine: Engine, sites: QuerySet[Site], round_: Round, on_page: OnPage | None) -> Iterator[Outcome]:
    with leased((), round_.settings.home) as holder:
        leased_sites = _LeasedSites(holder, round_)
        for result in Scheduler(engine, round_.settings, one_off=False, on_page=on_page).scans(
            leased_sites.batches(sites)
        ):
            yield store_scan(*leased_sites.states.pop(result.site), result, holder, round_)
        yield from (Outcome(site, skipped="another check is visiting its host") for site in leased_sites.skipped)
        yield from (Outcome(site, is_due_again=True) for site in leased_sites.postponed)


class _LeasedSites:
    """The sites whose hosts are leased, and whose results are still to come."""

    def __init__(self, holder: Holder, round_: Round) -> None:
        self._holder, self._round = holder, round_
        self.states: dict[scan.Site, tuple[Site, Snapshot]] = {}
        self.skipped: list[Site] = []
        #: Sites at an address to which another site of the batch is moving.
        self.postponed: list[Site] = []

    def batches(self, sites: QuerySet[Site]) -> Iterator[list[ScanJob]]:
        hosts = list(dict.fromkeys(host for _, host in sites.values_list("id", "host")))
        for start in range(0, len(hosts), HOSTS_PER_BATCH):
            batch = hosts[start : start + HOSTS_PER_BATCH]
            done = self._holder.names - {site.lease for site, _ in self.states.values()}
            wanted = [Site.LEASE_PREFIX + host for host in batch]
            self._holder = exchange(self._holder, done, wanted, self._round.settings.home)
            # Read under the lease, since another check may just have finished some of them.
            due = list(sites.filter(host__in=batch))
            self.skipped += (site for site in due if site.lease not in self._holder.names)
            own = self._one_per_address([site for site in due if site.lease in self._holder.names])
            snapshots = load_snapshots(own)
            names = _load_names(own)
            yield [self._order(site, snapshots[site.id], names[site.id]) for site in own]

    def _one_per_address(self, sites: Sequence[Site]) -> list[Site]:
        first: dict[tuple[str, str], Site] = {}
        for site in sorted(sites, key=lambda site: not site.is_moving):
            if first.setdefault((site.target.url, site.scope), site) is not site:
                self.postponed.append(site)
        return list(first.values())

    def _order(self, site: Site, snapshot: Snapshot, names: Sequence[str]) -> ScanJob:
        self.states[site.target] = site, snapshot
        recrawl = not site.crawled_at or self._round.began - site.crawled_at >= RECRAWL_AFTER
        probed = site.moved_to if site.probed_at and self._round.began - site.probed_at < RECRAWL_AFTER else ""
        return ScanJob(site.target, snapshot.pages, recrawl, names, probes_moves=not site.is_moving, probed=probed)


def _load_names(sites: Sequence[Site]) -> dict[int, list[str]]:
    """Return the names that followers have given each site, by its id, in one query."""
    names: dict[int, list[str]] = {site.id: [] for site in sites}
    named = Subscription.objects.filter(site__in=names).exclude(researcher="").order_by("researcher")
    for site, name in named.values_list("site", "researcher").distinct():
        names[site].append(name)
    return names
