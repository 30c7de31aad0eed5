"""Limit concurrent extractions. Each occupies a server thread, so extra ones are refused rather than queued."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ninja.errors import HttpError

from pubwatch.service.models import User

MAX_CONCURRENT = 2

_running: set[int] = set()
_lock = threading.Lock()


@contextmanager
def extraction_slot(user: User) -> Iterator[None]:
    with _lock:
        if user.id in _running:
            raise HttpError(429, "You have an extraction running already: wait for its answer.")
        if len(_running) >= MAX_CONCURRENT:
            raise HttpError(429, "The server is busy with other extractions: try again shortly.")
        _running.add(user.id)
    try:
        yield
    finally:
        _running.remove(user.id)
