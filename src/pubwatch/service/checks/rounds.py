"""Runs a round of checks: leases the hosts, scans their sites, and stores the results."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from pubwatch.comparison.findings import Comparison, find_changes
from pubwatch.comparison.updates import CheckResult
from pubwatch.engine import Engine, InProcess, open_engine
from pubwatch.scan.scheduler import Scheduler
from pubwatch.scan.tasks import OnPage
from pubwatch.service.catalogue.history import load_history
from pubwatch.service.checks import retry_after
from pubwatch.service.checks.orders import RECRAWL_AFTER, LeasedSites
from pubwatch.service.checks.outcomes import Checked, Outcome, Round, store_results
from pubwatch.service.db.clock import reset_future_times
from pubwatch.service.db.leases import leased
from pubwatch.service.delivery import Channels, failure_alerts
from pubwatch.service.models import Event, Site, User
from pubwatch.service.researchers import people
from pubwatch.settings import Settings

#: A result waits up to this long for others to be committed with it.
COMMIT_SECONDS = 1.0
#: One more worker process is worth starting for this many sites to check, or this many to crawl whole.
CHECKS_PER_WORKER, CRAWLS_PER_WORKER = 1000, 100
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
    with InProcess() as engine:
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
        leased_sites = LeasedSites(holder, round_)
        scheduler = Scheduler[CheckResult](engine, round_.settings, one_off=False, on_page=on_page)
        for results in scheduler.run(leased_sites.batches(sites), COMMIT_SECONDS):
            checked = [(leased_sites.pending.pop(result.site), result) for result in results]
            yield from store_results(_compare_lists(engine, checked), holder, round_)
        yield from (Outcome(site, skipped="another check is visiting its host") for site in leased_sites.skipped)
        yield from (Outcome(site, is_due_again=True) for site in leased_sites.postponed)


def _compare_lists(engine: Engine, checked: Sequence[Checked]) -> list[Checked]:
    """Have the workers compare the changed lists with the catalogue, before the write lock is taken."""
    compared, asked = list(checked), {}
    for at, (site, result) in enumerate(checked):
        update = result.update
        if update and (revision := update.revision) and revision.lists and not (revision.comparison or update.upgrade):
            history = load_history(site)
            asked[engine.submit(find_changes, history, revision.lists, timezone.now().date())] = at, history
    while asked:
        for future in engine.wait(asked):
            at, history = asked.pop(future)
            with suppress(BrokenExecutor):  # the commit then compares them itself
                compared[at] = checked[at][0], checked[at][1].with_comparison(Comparison(history, future.result()))
    return compared
