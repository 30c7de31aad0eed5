"""Leases the hosts of a round as there is room for them, and turns their sites into orders for the workers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from pubwatch import scan
from pubwatch.comparison.pages import PageRow
from pubwatch.comparison.updates import CheckOrder, Status
from pubwatch.scan.results import ScanJob
from pubwatch.service.checks.outcomes import Round
from pubwatch.service.db import bulk
from pubwatch.service.db.leases import Holder, exchange
from pubwatch.service.models import Page, Site, Subscription

#: This many hosts are leased together, and their stored pages loaded, whenever there is room for more.
HOSTS_PER_BATCH = 64
#: A little under a week, so that the seventh night counts even if its check starts early.
RECRAWL_AFTER = timedelta(days=6, hours=12)


class LeasedSites:
    """The sites whose hosts are leased, and whose results are still to be stored."""

    def __init__(self, holder: Holder, round_: Round) -> None:
        self._holder, self._round = holder, round_
        self.pending: dict[scan.Site, Site] = {}
        self.skipped: list[Site] = []
        #: Sites at an address to which another site of the batch is moving.
        self.postponed: list[Site] = []

    def batches(self, sites: QuerySet[Site]) -> Iterator[list[CheckOrder]]:
        hosts = list(dict.fromkeys(host for _, host in sites.values_list("id", "host")))
        for start in range(0, len(hosts), HOSTS_PER_BATCH):
            batch = hosts[start : start + HOSTS_PER_BATCH]
            done = self._holder.names - {site.lease for site in self.pending.values()}
            wanted = [Site.LEASE_PREFIX + host for host in batch]
            self._holder = exchange(self._holder, done, wanted, self._round.settings.home)
            # Read under the lease, since another check may just have finished some of them.
            due = list(sites.filter(host__in=batch))
            self.skipped += (site for site in due if site.lease not in self._holder.names)
            own = self._one_per_address([site for site in due if site.lease in self._holder.names])
            yield list(self._load_orders(own))

    def _one_per_address(self, sites: Sequence[Site]) -> list[Site]:
        first: dict[tuple[str, str], Site] = {}
        for site in sorted(sites, key=lambda site: not site.is_moving):
            if first.setdefault((site.moved_to if site.is_moving else site.url, site.scope), site) is not site:
                self.postponed.append(site)
        return list(first.values())

    def _load_orders(self, sites: Sequence[Site]) -> Iterator[CheckOrder]:
        ids, now = [site.id for site in sites], timezone.now()
        pages, missing, names = _load_pages(ids), _load_missing(ids), _load_names(ids)
        for site in sites:
            self.pending[target := site.target] = site
            recrawl = not self._is_recent(site.crawled_at)
            probed = site.moved_to if self._is_recent(site.probed_at) else ""
            job = ScanJob(target, (), recrawl, sorted(names[site.id]), probes_moves=not site.is_moving, probed=probed)
            status = Status(site.has_baseline, bool(site.trouble), site.is_moving, site.notice, site.unread, site.loss)
            yield CheckOrder(job, pages[site.id], tuple(missing[site.id]), status, now)

    def _is_recent(self, moment: datetime | None) -> bool:
        return moment is not None and self._round.began - moment < RECRAWL_AFTER


def _load_pages(sites: Sequence[int]) -> defaultdict[int, list[PageRow]]:
    pages = defaultdict(list)
    for _, site, *row in sorted(bulk.select(Page, ("id", "site", *Page.ROW_FIELDS), "site", sites)):
        pages[site].append(PageRow(*row))
    return pages


def _load_missing(sites: Sequence[int]) -> defaultdict[int, list[tuple[str, datetime]]]:
    missing = defaultdict(list)
    for page in (
        Page.objects.filter(site__in=sites, missing_since__isnull=False).defer("data", "content").order_by("id")
    ):
        if page.missing_since:
            missing[page.site_id].append((page.url, page.missing_since))
    return missing


def _load_names(sites: Sequence[int]) -> defaultdict[int, set[str]]:
    """Return the names that followers have given each site."""
    names = defaultdict(set)
    for site, name in bulk.select(Subscription, ("site", "researcher"), "site", sites):
        if name:
            names[site].add(name)
    return names
