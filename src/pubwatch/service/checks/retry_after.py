"""Hosts that have sent Retry-After. Each delay is stored as a lease without an owner."""

import uuid
from datetime import datetime

from django.utils import timezone

from pubwatch.service.models import Lease

PREFIX = "rest "


def store(host: str, until: datetime) -> None:
    Lease.objects.update_or_create(name=PREFIX + host, defaults={"holder": uuid.uuid4(), "expires_at": until})


def delayed_hosts() -> list[str]:
    rests = Lease.objects.filter(name__startswith=PREFIX, expires_at__gt=timezone.now())
    return [name.removeprefix(PREFIX) for name in rests.values_list("name", flat=True)]


def ends_at(host: str) -> datetime | None:
    """Return when the host's delay ends, or None if it has none."""
    rest = Lease.objects.filter(name=PREFIX + host, expires_at__gt=timezone.now()).first()
    return rest.expires_at if rest else None
