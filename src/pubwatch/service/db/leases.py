"""Leases, so that two processes never visit one server at once, nor report one paper or send one digest twice.

A lease lapses unless it is renewed. Its holder also locks a file in the data folder, which the system unlocks however
the process ends, so the leases of a killed process are free at once to any other that shares the folder.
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

#: How long the leases of a process that hangs, or of a machine that is lost, stay taken.
TERM = timedelta(seconds=60)
RENEWALS_IN_A_TERM = 4
LOCKS = "locks"


@dataclass(frozen=True, slots=True)
class Holder:
    id: uuid.UUID
    #: The leases that it was granted.
    names: frozenset[str]

    def holds(self, name: str) -> bool:
        """Ask inside the transaction that relies on the answer."""
        return _running(self.id).filter(name=name).exists()


@contextmanager
def leased(names: Iterable[str], home: Path, term: timedelta = TERM) -> Iterator[Holder]:
    """Take those of the leases that are free, and renew them until the block ends."""
    id_ = uuid.uuid4()
    lock_file = home / LOCKS / f"{id_}.lock"
    with ExitStack() as ending:
        with transaction.atomic():
            _free_abandoned(home)
            ending.callback(lock_file.unlink, missing_ok=True)
            ending.enter_context(FileLock(lock_file))
            holder = _acquire(names, id_, term)
        ending.callback(Lease.objects.filter(holder=id_).delete)
        ending.enter_context(_renewed(holder, term))
        yield holder


@transaction.atomic
def exchange(holder: Holder, done: Iterable[str], wanted: Iterable[str], home: Path) -> Holder:
    """Give some leases back, and take those of the others that are free."""
    Lease.objects.filter(holder=holder.id, name__in=done).delete()
    _free_abandoned(home)
    return _acquire(wanted, holder.id, TERM)


@transaction.atomic
def is_any_leased(prefix: str, home: Path) -> bool:
    _free_abandoned(home)
    return Lease.objects.filter(name__startswith=prefix).exists()


@transaction.atomic
def taken(home: Path) -> set[str]:
    """The names of all leases that run."""
    _free_abandoned(home)
    return set(Lease.objects.values_list("name", flat=True))


def renew(holder: Holder, term: timedelta = TERM) -> None:
    """Extend the leases that still run. A lapsed one stays lapsed, since another process may have come between."""
    _running(holder.id).update(expires_at=timezone.now() + term)


def _free_abandoned(home: Path) -> None:
    Lease.objects.filter(expires_at__lte=timezone.now()).delete()
    holders = {str(holder) for holder in Lease.objects.values_list("holder", flat=True).distinct()}
    for lock_file in (home / LOCKS).glob("*.lock"):
        with suppress(Timeout):  # its holder lives
            with FileLock(lock_file, blocking=False):
                if lock_file.stem in holders:
                    Lease.objects.filter(holder=lock_file.stem).delete()
            # Not sooner: if this process were killed in between, the leases would be back without their file.
            transaction.on_commit(partial(lock_file.unlink, missing_ok=True))


def _acquire(names: Iterable[str], holder: uuid.UUID, term: timedelta) -> Holder:
    expires_at = timezone.now() + term
    Lease.objects.bulk_create([Lease(name, holder, expires_at) for name in names], ignore_conflicts=True)
    return Holder(holder, frozenset(Lease.objects.filter(holder=holder).values_list("name", flat=True)))


@contextmanager
def _renewed(holder: Holder, term: timedelta) -> Iterator[None]:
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
        while not done.wait(term.total_seconds() / RENEWALS_IN_A_TERM):
            with suppress(OperationalError):  # the database is busy: try again, or let the lease lapse
                renew(holder, term)
    finally:
        connection.close()


def _running(holder: uuid.UUID) -> QuerySet[Lease]:
    return Lease.objects.filter(holder=holder, expires_at__gt=timezone.now())
