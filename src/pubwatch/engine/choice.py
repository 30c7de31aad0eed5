"""Choose where tasks run."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields, replace
from importlib.util import find_spec
from queue import Queue
from typing import Any

from pubwatch.engine.pool import Engine
from pubwatch.engine.processes import on_processes
from pubwatch.engine.tasks import Joined, WorkerMessage
from pubwatch.engine.worker import open_loop_worker
from pubwatch.errors import WorkerError
from pubwatch.settings import Settings


def open_engine(settings: Settings, max_workers: int) -> AbstractContextManager[Engine]:
    """Open the cluster if one is set. Otherwise start up to `max_workers` processes, within the `workers` setting."""
    if settings.cluster:
        if not find_spec("distributed"):
            raise WorkerError('A cluster needs Dask: run `pip install ".[cluster]"` in a clone of pubwatch.')
        from pubwatch.engine.cluster import on_cluster

        return on_cluster(settings.cluster)
    count = min(max_workers, settings.workers or _cores())
    return on_processes(count) if count > 1 else in_process()


@contextmanager
def in_process() -> Iterator[Engine]:
    inbox: Queue[WorkerMessage] = Queue()
    with open_loop_worker(inbox.put) as loop:
        inbox.put(Joined([loop]))
        yield Engine(inbox, is_in_process=True)


def without_secrets(settings: Settings) -> Settings:
    """Return the settings without secrets, so that they can be sent to a worker."""
    secrets: dict[str, Any] = {setting.name: None for setting in fields(settings) if setting.metadata["secret"]}
    return replace(settings, **secrets)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
