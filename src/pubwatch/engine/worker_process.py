"""What runs in a local worker process."""

import gc
import os
import signal
import threading
import traceback
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from pubwatch.engine.event_loop import worker_loop
from pubwatch.engine.executor import GC_THRESHOLD, Task, start_here

#: A call returns after this long even if no task has finished, so that new tasks can be sent.
MAX_WAIT_SECONDS = 0.2
#: Once a task has finished, others get this long to be returned with it.
GATHER_SECONDS = 0.02

#: For each finished task, by number: its result, and its exception or None.
Results = dict[int, tuple[Any, BaseException | None]]

_running: dict[Future[Any], int] = {}


def prepare(lifeline: Connection) -> None:
    """Leave Ctrl-C to the coordinator, forget the settings, which may hold passwords, and end with the coordinator."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for name in list(os.environ):
        if name.startswith(("PUBWATCH_", "PG")) and name != "PUBWATCH_MODELS":
            del os.environ[name]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(GC_THRESHOLD)
    threading.Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()


def exchange(tasks: dict[int, Task]) -> Results:
    """Start these tasks, and return the results of those that have finished since the last call."""
    _running.update((start_here(task, worker_loop()), number) for number, task in tasks.items())
    if wait(_running, MAX_WAIT_SECONDS, FIRST_COMPLETED).done:
        wait(_running, GATHER_SECONDS)
    return {_running.pop(future): _read(future) for future in list(_running) if future.done()}


def _read(future: Future[Any]) -> tuple[Any, BaseException | None]:
    if error := future.exception():
        error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
        return None, error
    return future.result(), None


def _exit_when_closed(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)
