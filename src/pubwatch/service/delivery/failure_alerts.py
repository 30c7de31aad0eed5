"""Notify users once when a site keeps failing or has lost its main list, and once more when it recovers.

This runs after a round, because only a whole round shows whether this machine was offline. It compares the
state of each site with the user's last notification, so the next round makes up for one that was killed.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from pubwatch.service.delivery.channels import Channels
from pubwatch.service.models import Event, News, Site, User

#: With a night's retries, the fifth failure falls on the next night. Without retries, three nights are enough.
MIN_FAILURES = 5
MIN_SLOW_FAILURES, MIN_DOWNTIME = 3, timedelta(hours=36)
#: A site that fails again this soon after a reported recovery must stay down for `LONG_OUTAGE` to be reported.
FLAPPING_WINDOW = timedelta(days=30)
LONG_OUTAGE = timedelta(days=7)
#: If this many hosts fail in a round and none succeeds, this machine is assumed to be offline.
MIN_OUTAGE_HOSTS = 3
WELL = Q(trouble="", lost_list__isnull=True)


def review(checked: Sequence[Site], channels: Channels) -> None:
    """Queue failure and recovery news, given the sites that a round has just checked."""
    if not checked:
        return
    now, failed = timezone.now(), [site for site in checked if site.trouble]
    is_outage = len(failed) == len(checked) and len({site.host for site in failed}) >= MIN_OUTAGE_HOSTS
    failed_ids = set() if is_outage else {site.id for site in checked if site.trouble or site.lost_list}
    Site.objects.filter(id__in=failed_ids).exclude(WELL).update(strikes=F("strikes") + 1)
    for user in User.objects.order_by("id"):
        for channel in channels.queued_for(user):
            with transaction.atomic():
                _review_sites(user, channel, failed_ids, now)
                _review_network(user, channel, is_outage, now)


def _review_sites(user: User, channel: str, failed_ids: set[int], now: datetime) -> None:
    reports = user.news.filter(channel=channel, kind__in=(News.Kind.FAILING, News.Kind.RECOVERED))
    last = {news.event.site_id: news for news in reports.select_related("event").order_by("id")}
    warned = {site for site, news in last.items() if news.kind == News.Kind.FAILING}
    changed = Q(id__in=failed_ids - warned, strikes__gte=MIN_SLOW_FAILURES) | Q(WELL, id__in=warned, has_baseline=True)
    accepted = user.subscriptions.filter(accepts_loss=True, site__trouble="", site__lost_list__isnull=False)
    sites = Site.objects.filter(changed, subscriptions__user=user, subscriptions__is_paused=False)
    for site in sites.exclude(id__in=accepted.values("site")):
        event = site.events.filter(kind__in=(Event.Kind.FAILING, Event.Kind.RECOVERED)).latest("id")
        if not (site.trouble or site.lost_list):
            _queue_news(News(user=user, channel=channel, kind=News.Kind.RECOVERED, event=event, at=now), last[site.id])
        elif _keeps_failing(site, now - event.at, last.get(site.id), now):
            _queue_news(
                News(user=user, channel=channel, kind=News.Kind.FAILING, event=event, at=now), last.get(site.id)
            )


def _keeps_failing(site: Site, down_for: timedelta, recovery: News | None, now: datetime) -> bool:
    if recovery and now - recovery.at < FLAPPING_WINDOW:
        return down_for >= LONG_OUTAGE
    return site.strikes >= MIN_FAILURES or down_for >= MIN_DOWNTIME


def _review_network(user: User, channel: str, is_outage: bool, now: datetime) -> None:
    """Report a long outage once for all sites, so that users do not mistake it for "no new papers"."""
    last = user.news.filter(channel=channel, kind__in=(News.Kind.OFFLINE, News.Kind.ONLINE)).order_by("id").last()
    is_warned = last is not None and last.kind == News.Kind.OFFLINE
    if is_outage == is_warned:
        return
    sites = Site.objects.filter(subscriptions__user=user, subscriptions__is_paused=False)
    is_any_read = sites.filter(trouble="", has_baseline=True).exists()
    failure = Event.objects.filter(site__in=sites, kind=Event.Kind.FAILING).order_by("id").last()
    if failure and is_warned and is_any_read:
        _queue_news(News(user=user, channel=channel, kind=News.Kind.ONLINE, event=failure, at=now), last)
    elif failure and is_outage and not is_any_read and now - failure.at >= LONG_OUTAGE:
        _queue_news(News(user=user, channel=channel, kind=News.Kind.OFFLINE, event=failure, at=now), last)


def _queue_news(news: News, opposite: News | None) -> None:
    """Queue the news, unless the opposite news is still unsent: then the two cancel out."""
    if opposite and opposite.digest_id is None:
        opposite.delete()
    else:
        news.save()
