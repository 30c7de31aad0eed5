"""Queue notifications for a check's papers, and remove those that are no longer wanted."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q

from pubwatch.service.delivery.channels import Channels
from pubwatch.service.delivery.smtp import MAIL
from pubwatch.service.folder import events as folder_events
from pubwatch.service.models import Event, News, Site, User

#: How long news is kept for a service that is no longer configured. Mail waits as long as the user has an address.
ORPHAN_RETENTION = timedelta(days=14)
#: A service waits this long after a confirmation or an index's update, so that a run of them gives one digest.
ROUTING_DELAY = timedelta(hours=1)


def add(site: Site, events: Sequence[Event], channels: Channels) -> None:
    """Queue news for the site's current followers. Call this in the transaction that stores the events.

    Keywords and pauses apply when the digest is written, since they may change until then.
    """
    if not (about_papers := [event for event in events if event.publication_id]):
        return
    for user in User.objects.filter(subscriptions__site=site):
        _queue(user, about_papers, channels)


def route(channels: Channels, cutoff: datetime) -> None:
    """Queue the news that was stored without a channel, as when a user or an index confirms a doubtful item.

    All of a user's is queued together, once any of it is older than the cutoff.
    """
    unrouted = News.objects.filter(channel=News.UNROUTED)
    due = unrouted.filter(user__in=unrouted.filter(at__lte=cutoff).values("user"))
    for news in due.select_related("user", "event").order_by("id"):
        with transaction.atomic():
            if news.delete()[0]:  # otherwise another process has just routed it
                _queue(news.user, [news.event], channels)


def discard(user: User, which: Q) -> None:
    """Delete the user's unsent news and digests that match `which`."""
    user.news.filter(which, digest=None).delete()
    user.digests.filter(which, sent_at=None).delete()


def expire(user: User, channels: Channels, now: datetime) -> None:
    """Delete old news for removed channels, which would flood the user if a channel came back."""
    gone, long_ago = ~Q(channel__in=[*channels.of(user), News.UNROUTED, MAIL]), now - ORPHAN_RETENTION
    user.news.filter(gone, digest=None, at__lt=long_ago).delete()
    user.digests.filter(gone, sent_at=None, created_at__lt=long_ago).delete()


def _queue(user: User, events: Sequence[Event], channels: Channels) -> None:
    if not (keys := channels.queued_for(user)):
        return
    News.objects.bulk_create(
        News(user=user, channel=channel, kind=kind, event=paper.event, at=paper.event.at)
        for paper in folder_events.load(user, events).values()
        if (kind := _news_kind(paper, user))
        for channel in keys
    )


def _news_kind(paper: folder_events.PaperEvent, user: User) -> News.Kind | None:
    if paper.is_announcement:
        return News.Kind.NEW
    if paper.kind == Event.Kind.OLDER:
        return News.Kind.OLDER
    if paper.row.is_doubtful:
        return News.Kind.DOUBTFUL if paper.kind == Event.Kind.DOUBTFUL else None
    is_published = paper.kind == Event.Kind.UPDATED and paper.detail == Event.PUBLISHED
    return News.Kind.PUBLISHED if is_published and user.wants_published else None
