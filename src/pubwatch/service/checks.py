"""A round of checks: lease the hosts, scan their sites, and record each result."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from pubwatch import scan
from pubwatch.service import rests
from pubwatch.service.delivery import Channels, trouble
from pubwatch.service.leasing import Holder, leased
from pubwatch.service.models import Event, Site, User
from pubwatch.service.recording import Outcome, Round, prepare, record
from pubwatch.settings import Settings

OnPage = Callable[[scan.Site, scan.PageState], None]

#: The kept pages of this many hosts are in memory together.
HOSTS_IN_A_BATCH = 128
#: A week, less enough that the seventh night counts although a check never starts at quite the same time.
RECRAWL_AFTER = timedelta(days=6, hours=12)


def followed_sites(user: User | None = None) -> QuerySet[Site]:
    """The sites that this user follows, or that anyone does."""
    followed = Q(subscriptions__user=user) if user else Q(subscriptions__isnull=False)
    return Site.objects.filter(followed).distinct().order_by("id")


def due_sites(*, everything: bool = False, user: User | None = None) -> QuerySet[Site]:
    """The sites that are due now, and not paused. A site leaves this set as soon as any process has checked it."""
    now = timezone.now()
    due = Q(due_at__lte=now) & ~Q(host__in=rests.resting_hosts())
    wanted = Q(subscriptions__is_paused=False) & (Q(subscriptions__user=user) if user else Q())
    sites = Site.objects.filter(wanted).distinct().order_by("id")
    return sites.filter(due | ~Q(checked_at__gte=now) if everything else due)


def check(sites: QuerySet[Site], settings: Settings, on_page: OnPage | None = None) -> Generator[Outcome, None, None]:
    """Check the sites, and yield the outcome of each once it is committed, while its host is still leased."""
    round_ = Round(settings, Channels(settings), timezone.now())
    hosts = list(dict.fromkeys(site.host for site in sites.all()))
    checked = []
    for start in range(0, len(hosts), HOSTS_IN_A_BATCH):
        for outcome in _check_batch(sites.filter(host__in=hosts[start : start + HOSTS_IN_A_BATCH]), round_, on_page):
            if not outcome.skipped:
                checked.append(outcome.site)
            yield outcome
    trouble.review(checked, round_.channels)


def check_now(sites: QuerySet[Site], settings: Settings, on_page: OnPage) -> Generator[Outcome, None, None]:
    """Check a few sites between two rounds. Whether a failure is worth a word to anybody is left to the rounds."""
    yield from _check_batch(sites, Round(settings, Channels(settings), timezone.now()), on_page)


def unprinted(sites: QuerySet[Site], settings: Settings) -> Generator[tuple[Site, list[Event]], None, None]:
    """The events that a check committed but did not live to print, site by site, while its host is leased."""
    events = Event.objects.filter(is_printed=False, site__subscriptions__added_at__lte=F("at")).distinct()
    if left := list(sites.filter(id__in=events.values("site"))):
        with leased({site.lease for site in left}, settings.home) as holder:
            for site in left:
                if site.lease in holder.names:  # otherwise that check lives, and is about to print them
                    yield site, list(events.filter(site=site).order_by("id"))


def _check_batch(sites: QuerySet[Site], round_: Round, on_page: OnPage | None) -> Iterator[Outcome]:
    with leased({site.lease for site in sites.all()}, round_.settings.home) as holder:
        # Read again under the lease, since another check may just have finished some of them.
        waiting = list(sites.all())
        for site in waiting:
            if site.lease not in holder.names:
                yield Outcome(site, skipped="another check is visiting its host")
        yield from _check_held([site for site in waiting if site.lease in holder.names], holder, round_, on_page)


def _check_held(sites: list[Site], holder: Holder, round_: Round, on_page: OnPage | None) -> Iterator[Outcome]:
    states = {site.target: (site, prepare(site, holder)) for site in sites}
    jobs = [(target, kept.pages) for target, (_, kept) in states.items()]
    stale = {site.target for site in sites if not site.crawled_at or round_.began - site.crawled_at >= RECRAWL_AFTER}
    with closing(scan.scan_sites(jobs, round_.settings, one_off=False, recrawl=stale, on_page=on_page)) as scans:
        for result in scans:
            yield record(*states[result.site], result, holder, round_)
