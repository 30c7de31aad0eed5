"""Which failing sites are worth a word: once when a site keeps failing, and once more when it recovers.

This is judged after a round, since only a whole round shows whether the fault was this machine's. It compares how
the sites stand with what each user was last told, so the next round makes up for one that was killed.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from pubwatch.service.delivery.channels import Channels
from pubwatch.service.models import Event, News, Site, User

#: With the retries of one night, the fifth failure falls on the next. Where there are no retries, three nights do.
STRIKES = 5
SLOW_STRIKES, SLOW_STRIKES_TAKE = 3, timedelta(hours=36)
#: A site that fails again this soon after it was reported to have recovered must stay down for `LONG`.
PROBATION = timedelta(days=30)
LONG = timedelta(days=7)
#: If this many hosts fail in a round and no site is read, the fault is taken to be at this end.
HOSTS_OF_AN_OUTAGE = 3


def review(checked: Sequence[Site], channels: Channels) -> None:
    """Put news of trouble in the outbox, given the sites of a round as it left them."""
    if not checked:
        return
    now, failed = timezone.now(), [site for site in checked if site.trouble]
    is_outage = len(failed) == len(checked) and len({site.host for site in failed}) >= HOSTS_OF_AN_OUTAGE
    struck = set() if is_outage else {site.id for site in failed}
    Site.objects.filter(id__in=struck).exclude(trouble="").update(strikes=F("strikes") + 1)
    for user in User.objects.order_by("id"):
        for channel in channels.wanted_by(user):
            with transaction.atomic():
                _review_sites(user, channel, struck, now)
                _review_network(user, channel, is_outage, now)


def _review_sites(user: User, channel: str, struck: set[int], now: datetime) -> None:
    reports = user.news.filter(channel=channel, kind__in=(News.Kind.FAILING, News.Kind.RECOVERED))
    last = {news.event.site_id: news for news in reports.select_related("event").order_by("id")}
    warned = {site for site, news in last.items() if news.kind == News.Kind.FAILING}
    changed = Q(id__in=struck - warned, strikes__gte=SLOW_STRIKES) | Q(id__in=warned, trouble="", has_baseline=True)
    for site in Site.objects.filter(changed, subscriptions__user=user, subscriptions__is_paused=False):
        turn = site.events.filter(kind__in=(Event.Kind.FAILING, Event.Kind.RECOVERED)).latest("id")
        if not site.trouble:
            _tell(News(user=user, channel=channel, kind=News.Kind.RECOVERED, event=turn, at=now), last[site.id])
        elif _keeps_failing(site, now - turn.at, last.get(site.id), now):
            _tell(News(user=user, channel=channel, kind=News.Kind.FAILING, event=turn, at=now), last.get(site.id))


def _keeps_failing(site: Site, down_for: timedelta, recovery: News | None, now: datetime) -> bool:
    if recovery and now - recovery.at < PROBATION:
        return down_for >= LONG
    return site.strikes >= STRIKES or down_for >= SLOW_STRIKES_TAKE


def _review_network(user: User, channel: str, is_outage: bool, now: datetime) -> None:
    """Silence must not pass for "no new papers" for ever, so a long outage is told: once, not for each site."""
    last = user.news.filter(channel=channel, kind__in=(News.Kind.OFFLINE, News.Kind.ONLINE)).order_by("id").last()
    is_warned = last is not None and last.kind == News.Kind.OFFLINE
    if is_outage == is_warned:
        return
    sites = Site.objects.filter(subscriptions__user=user, subscriptions__is_paused=False)
    is_any_read = sites.filter(trouble="", has_baseline=True).exists()
    failure = Event.objects.filter(site__in=sites, kind=Event.Kind.FAILING).order_by("id").last()
    if failure and is_warned and is_any_read:
        _tell(News(user=user, channel=channel, kind=News.Kind.ONLINE, event=failure, at=now), last)
    elif failure and is_outage and not is_any_read and now - failure.at >= LONG:
        _tell(News(user=user, channel=channel, kind=News.Kind.OFFLINE, event=failure, at=now), last)


def _tell(news: News, opposite: News | None) -> None:
    """If the opposite news is still waiting for a digest, the two cancel out."""
    if opposite and opposite.digest_id is None:
        opposite.delete()
    else:
        news.save()
