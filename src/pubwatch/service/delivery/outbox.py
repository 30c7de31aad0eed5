"""Putting a check's papers in the outbox, and taking out what nobody wants any longer."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Q

from pubwatch.service.delivery import keywords
from pubwatch.service.delivery.channels import Channels
from pubwatch.service.models import Event, News, Site, User

#: How long news waits for a channel that is no longer set up.
KEPT_WITHOUT_A_CHANNEL = timedelta(days=14)


def add(site: Site, events: Sequence[Event], channels: Channels) -> None:
    """Call it in the transaction that stores the events. Those who follow the site later hear nothing of them."""
    papers = [(event, kind, paper) for event in events if (kind := _kind(event)) and (paper := event.citation)]
    if not papers:
        return
    News.objects.bulk_create(
        News(user=user, channel=channel, kind=kind, event=event, at=event.at)
        for user in User.objects.filter(subscriptions__site=site, subscriptions__is_paused=False)
        for channel in channels.wanted_by(user)
        for event, kind, paper in papers
        if (kind == News.Kind.NEW or user.wants_published) and keywords.admit(user.keywords, paper)
    )


def discard(user: User, which: Q) -> None:
    """Forget what has not been sent yet."""
    user.news.filter(which, digest=None).delete()
    user.digests.filter(which, sent_at=None).delete()


def expire(user: User, channels: Channels, now: datetime) -> None:
    """Forget what has long waited for a channel that is gone, which would flood the user if it ever came back."""
    gone, long_ago = ~Q(channel__in=channels.of(user)), now - KEPT_WITHOUT_A_CHANNEL
    user.news.filter(gone, digest=None, at__lt=long_ago).delete()
    user.digests.filter(gone, sent_at=None, created_at__lt=long_ago).delete()


def _kind(event: Event) -> News.Kind | None:
    if event.kind == Event.Kind.NEW:
        return News.Kind.NEW
    return News.Kind.PUBLISHED if event.kind == Event.Kind.UPDATED and event.detail == "published" else None
