"""Runs a generator on a worker in steps, so that its items come back while it is still working."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

#: A CPU-bound task: a generator function that gives the same items on every run.
GeneratorTask = Callable[[], Iterable[Any]]

STEP_SECONDS = 2.0
#: A paused generator is dropped after this long, since its coordinator may have died.
MAX_PAUSE_SECONDS = 600.0

#: By the name of the run, and the number of items that it has given.
_paused: dict[tuple[str, int], tuple[Iterator[Any], threading.Timer]] = {}


def take_step(task: GeneratorTask, run: str, start: int) -> tuple[list[Any], bool]:
    """Return the task's next items from number `start` on, and whether they are its last.

    The worker that took the last step goes on from there. Any other runs the task afresh, and skips that many items.
    """
    if paused := _paused.pop((run, start), None):
        items, expiry = paused
        expiry.cancel()
    else:
        items = islice(task(), start, None)
    taken, deadline = [], time.monotonic() + STEP_SECONDS
    for item in items:
        taken.append(item)
        if time.monotonic() >= deadline:
            _pause(items, (run, start + len(taken)))
            return taken, False
    return taken, True


def _pause(items: Iterator[Any], key: tuple[str, int]) -> None:
    expiry = threading.Timer(MAX_PAUSE_SECONDS, _paused.pop, (key, None))
    expiry.daemon = True
    _paused[key] = items, expiry
    expiry.start()
