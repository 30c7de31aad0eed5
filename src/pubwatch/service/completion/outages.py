"""Remembers which indexes have failed, so that each outage is reported once and Retry-After is obeyed."""

import time

from pubwatch.indexes import Indexes
from pubwatch.service.completion.schedule import is_any_partial
from pubwatch.service.db.clock import MAX_LEASE
from pubwatch.service.models import LastSetting

#: For each failing index, the Unix time before which it must not be asked.
OUTAGES = "index outages"


def list_delayed() -> set[str]:
    """Return the indexes that have asked to be left alone. A time stored while the clock was ahead is ignored."""
    now = time.time()
    return {name for name, until in _load().items() if now < until <= now + MAX_LEASE.total_seconds()}


def update(indexes: Indexes) -> list[str]:
    """Store a batch's failures, and return the errors of those that are new.

    An outage is over once every look-up that it spoiled has been repeated.
    """
    known, now = _load(), time.time()
    delays = {name: min(indexes.retry_after.get(name, 0), MAX_LEASE.total_seconds()) for name in indexes.errors}
    failing = {name: now + delay if delay else 0 for name, delay in delays.items()}
    LastSetting.store(OUTAGES, (known if is_any_partial() else {}) | failing)
    return [error for name, error in indexes.errors.items() if name not in known]


def _load() -> dict[str, float]:
    return LastSetting.load(OUTAGES) or {}
