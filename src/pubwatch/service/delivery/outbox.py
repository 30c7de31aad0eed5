"""Queue notifications for a check's papers, and remove those that are no longer wanted."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Q

from pubwatch.service.delivery import keywords
from pubwatch.service.delivery.channels import Channels
from pubwatch.service.models import Event, News, Site, User

#: How long news is kept for a channel that is no longer configured.
ORPHAN_RETENTION = timedelta(days=14)


def add(site: Site, events: Sequence[Event], channels: Channels) -> None:
    """Queue news for the site's current followers. Call this in the transaction that stores the events."""
    papers = [(event, kind, paper) for event in events if (kind := _news_kind(event)) and (paper := event.citation)]
    if not papers:
        return
    News.objects.bulk_create(
        News(user=user, channel=channel, kind=kind, event=event, at=event.at)
        for user in User.objects.filter(subscriptions__site=site, subscriptions__is_paused=False)
        for channel in channels.queued_for(user)
        for event, kind, paper in papers
        if (kind == News.Kind.NEW or user.wants_published) and keywords.matches(user.keywords, paper)
    )


def discard(user: User, which: Q) -> None:
    """Delete the user's unsent news and digests that match `which`."""
    user.news.filter(which, digest=None).delete()
    user.digests.filter(which, sent_at=None).delete()


def expire(user: User, channels: Channels, now: datetime) -> None:
    """Delete old news for removed channels, which would flood the user if a channel came back."""
    gone, long_ago = ~Q(channel__in=channels.of(user)), now - ORPHAN_RETENTION
    user.news.filter(gone, digest=None, at__lt=long_ago).delete()
    user.digests.filter(gone, sent_at=None, created_at__lt=long_ago).delete()


def _news_kind(event: Event) -> News.Kind | None:
    if event.kind == Event.Kind.NEW:
        return News.Kind.NEW
    return News.Kind.PUBLISHED if event.kind == Event.Kind.UPDATED and event.detail == "published" else None
