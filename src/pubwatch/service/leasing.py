"""Leases on hosts, so that two checks never visit one server at once, nor report one paper twice."""

import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from pubwatch.service.models import Lease

#: How long the hosts of a killed check stay taken.
TERM = timedelta(seconds=60)
RENEWALS_IN_A_TERM = 4


@dataclass(frozen=True, slots=True)
class Holder:
    id: uuid.UUID
    #: The hosts that it was granted.
    hosts: frozenset[str]

    def holds(self, host: str) -> bool:
        """Ask inside the transaction that relies on the answer."""
        return _running(self.id).filter(host=host).select_for_update().exists()


@contextmanager
def leased(hosts: Iterable[str], term: timedelta = TERM) -> Iterator[Holder]:
    """Lease those of the hosts that are free, and renew the leases until the block ends."""
    holder = _acquire(hosts, term)
    done = threading.Event()
    renewer = threading.Thread(target=_renew_until, args=(done, holder, term), daemon=True)
    renewer.start()
    try:
        yield holder
    finally:
        done.set()
        renewer.join()
        Lease.objects.filter(holder=holder.id).delete()


def renew(holder: Holder, term: timedelta = TERM) -> None:
    """Extend the leases that still run. A lapsed one stays lapsed, since another check may have come between."""
    _running(holder.id).update(expires_at=timezone.now() + term)


@transaction.atomic
def _acquire(hosts: Iterable[str], term: timedelta) -> Holder:
    holder, now = uuid.uuid4(), timezone.now()
    Lease.objects.filter(expires_at__lte=now).delete()
    Lease.objects.bulk_create([Lease(host, holder, now + term) for host in hosts], ignore_conflicts=True)
    return Holder(holder, frozenset(Lease.objects.filter(holder=holder).values_list("host", flat=True)))


def _renew_until(done: threading.Event, holder: Holder, term: timedelta) -> None:
    try:
        while not done.wait(term.total_seconds() / RENEWALS_IN_A_TERM):
            with suppress(OperationalError):  # the database is busy: try again, or let the lease lapse
                renew(holder, term)
    finally:
        connection.close()


def _running(holder: uuid.UUID) -> QuerySet[Lease]:
    return Lease.objects.filter(holder=holder, expires_at__gt=timezone.now())
