"""How many extractions run at once. Each holds one of the server's few threads, so the rest are refused, not queued."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ninja.errors import HttpError

from pubwatch.service.models import User

MOST_AT_ONCE = 2

_running: set[int] = set()
_lock = threading.Lock()


@contextmanager
def turn_of(user: User) -> Iterator[None]:
    with _lock:
        if user.id in _running:
            raise HttpError(429, "You have an extraction running already: wait for its answer.")
        if len(_running) >= MOST_AT_ONCE:
            raise HttpError(429, "The server is busy with other extractions: try again shortly.")
        _running.add(user.id)
    try:
        yield
    finally:
        _running.remove(user.id)
