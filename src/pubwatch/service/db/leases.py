"""Leases stop two processes from visiting one server at once, reporting a paper twice or sending a digest twice.

A lease expires unless it is renewed. Its holder also locks a file in the data folder. The system releases that lock
when the process dies, so other processes that share the folder can take over its leases at once.
"""

import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from filelock import FileLock, Timeout

from pubwatch.service.models import Lease

#: How long a lease outlives a hung process or a lost machine.
TTL = timedelta(seconds=60)
RENEWALS_PER_TTL = 4
LOCKS = "locks"


@dataclass(frozen=True, slots=True)
class Holder:
    id: uuid.UUID
    #: The names of the leases that were acquired.
    names: frozenset[str]

    def holds(self, name: str) -> bool:
        """Return whether the lease is still held. Call this inside the transaction that relies on it."""
        return _active(self.id).filter(name=name).exists()

    def list_held(self) -> set[str]:
        """Return the names for which `holds` is true."""
        return set(_active(self.id).values_list("name", flat=True))


@contextmanager
def leased(names: Iterable[str], home: Path, term: timedelta = TTL) -> Iterator[Holder]:
    """Acquire the named leases that are free, and renew them until the block ends."""
    id_ = uuid.uuid4()
    lock_file = home / LOCKS / f"{id_}.lock"
    with ExitStack() as ending:
        with transaction.atomic():
            _free_abandoned(home)
            ending.callback(lock_file.unlink, missing_ok=True)
            ending.enter_context(FileLock(lock_file))
            holder = _acquire(names, id_, term)
        ending.callback(Lease.objects.filter(holder=id_).delete)
        ending.enter_context(_keep_renewing(holder, term))
        yield holder


@transaction.atomic
def exchange(holder: Holder, done: Iterable[str], wanted: Iterable[str], home: Path) -> Holder:
    """Release the leases in `done`, and acquire those in `wanted` that are free."""
    Lease.objects.filter(holder=holder.id, name__in=done).delete()
    _free_abandoned(home)
    return _acquire(wanted, holder.id, TTL)


@transaction.atomic
def is_any_leased(prefix: str, home: Path) -> bool:
    _free_abandoned(home)
    return Lease.objects.filter(name__startswith=prefix).exists()


@transaction.atomic
def active_names(home: Path) -> set[str]:
    """Return the names of all active leases."""
    _free_abandoned(home)
    return set(Lease.objects.values_list("name", flat=True))


def renew(holder: Holder, term: timedelta = TTL) -> None:
    """Extend the active leases. An expired one is not renewed, since another process may have held it meanwhile."""
    _active(holder.id).update(expires_at=timezone.now() + term)


def _free_abandoned(home: Path) -> None:
    Lease.objects.filter(expires_at__lte=timezone.now()).delete()
    holders = {str(holder) for holder in Lease.objects.values_list("holder", flat=True).distinct()}
    for lock_file in (home / LOCKS).glob("*.lock"):
        with suppress(Timeout):  # the holder is still running
            with FileLock(lock_file, blocking=False):
                if lock_file.stem in holders:
                    Lease.objects.filter(holder=lock_file.stem).delete()
            # Unlink only after the commit: a rollback would otherwise restore the leases without their file.
            transaction.on_commit(partial(lock_file.unlink, missing_ok=True))


def _acquire(names: Iterable[str], holder: uuid.UUID, term: timedelta) -> Holder:
    expires_at = timezone.now() + term
    Lease.objects.bulk_create([Lease(name, holder, expires_at) for name in names], ignore_conflicts=True)
    return Holder(holder, frozenset(Lease.objects.filter(holder=holder).values_list("name", flat=True)))


@contextmanager
def _keep_renewing(holder: Holder, term: timedelta) -> Iterator[None]:
    done = threading.Event()
    renewer = threading.Thread(target=_renew_until, args=(done, holder, term), daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()


def _renew_until(done: threading.Event, holder: Holder, term: timedelta) -> None:
    try:
        while not done.wait(term.total_seconds() / RENEWALS_PER_TTL):
            with suppress(OperationalError):  # the database is busy: try again, or let the lease lapse
                renew(holder, term)
    finally:
        connection.close()


def _active(holder: uuid.UUID) -> QuerySet[Lease]:
    return Lease.objects.filter(holder=holder, expires_at__gt=timezone.now())
