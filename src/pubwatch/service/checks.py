"""A round of checks: lease the hosts, scan their sites, and record each result."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from django.db.models import Q, QuerySet
from django.utils import timezone

from pubwatch import scan
from pubwatch.service.leasing import Holder, leased
from pubwatch.service.models import Site
from pubwatch.service.recording import Outcome, prepare, record
from pubwatch.settings import Settings

OnPage = Callable[[scan.Site, scan.PageState], None]

#: The kept pages of this many hosts are in memory together.
HOSTS_IN_A_BATCH = 128


def due_sites(*, everything: bool = False) -> QuerySet[Site]:
    """The followed sites that are due now. A site leaves this set as soon as any process has checked it."""
    now = timezone.now()
    sites = Site.objects.filter(subscriptions__isnull=False).distinct().order_by("id")
    due = Q(due_at__lte=now)
    return sites.filter(due | ~Q(checked_at__gte=now) if everything else due)


def check(sites: QuerySet[Site], settings: Settings, on_page: OnPage | None = None) -> Generator[Outcome, None, None]:
    """Check the sites, and yield the outcome of each once it is committed."""
    hosts = list(dict.fromkeys(site.host for site in sites.all()))
    for start in range(0, len(hosts), HOSTS_IN_A_BATCH):
        batch = hosts[start : start + HOSTS_IN_A_BATCH]
        with leased(batch) as holder:
            # Read again under the lease, since another check may just have finished some of them.
            waiting = list(sites.filter(host__in=batch))
            for site in waiting:
                if site.host not in holder.hosts:
                    yield Outcome(site, skipped="another check holds its host, or was killed in the last minute")
            yield from _check_held([site for site in waiting if site.host in holder.hosts], holder, settings, on_page)


def _check_held(sites: list[Site], holder: Holder, settings: Settings, on_page: OnPage | None) -> Iterator[Outcome]:
    states = {site.target: (site, prepare(site, holder)) for site in sites}
    jobs = [(target, kept.pages) for target, (_, kept) in states.items()]
    with closing(scan.scan_sites(jobs, settings, one_off=False, on_page=on_page)) as scans:
        for result in scans:
            yield record(*states[result.site], result, holder)
