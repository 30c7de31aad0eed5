"""Repair the times that were stored while the clock was ahead. They would hold up checks and digests."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from pubwatch.service.models import Digest, Lease, News, Site, Subscription

#: The clocks of two machines that share a database may differ by this much.
TOLERANCE = timedelta(minutes=5)
#: No lease is taken for longer, not even for a Retry-After.
MAX_LEASE = timedelta(days=7)


def reset_future_times() -> None:
    now = timezone.now()
    future, past = now + TOLERANCE, now - TOLERANCE
    _update(Site.objects.filter(checked_at__gt=future), checked_at=past, crawled_at=None, probed_at=None, due_at=now)
    _update(Site.objects.filter(checked_at=None, subscriptions__added_at__gt=future), due_at=now)
    _update(Subscription.objects.filter(added_at__gt=future), added_at=now)
    _update(News.objects.filter(digest=None, at__gt=future), at=now)
    _update(Digest.objects.filter(due_at__isnull=False, created_at__gt=future), created_at=now, due_at=now)
    _update(Lease.objects.filter(expires_at__gt=future + MAX_LEASE), expires_at=now)


def _update(rows: QuerySet[Any], **values: object) -> None:
    if rows.exists():  # usually read-only, so it needs no write lock
        rows.update(**values)
