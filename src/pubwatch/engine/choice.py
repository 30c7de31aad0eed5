"""Where work runs."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields, replace
from importlib.util import find_spec
from queue import Queue
from typing import Any

from pubwatch.engine.pool import Engine
from pubwatch.engine.processes import on_processes
from pubwatch.engine.tasks import Joined, Message
from pubwatch.engine.worker import looping
from pubwatch.errors import WorkerError
from pubwatch.settings import Settings


def open_engine(settings: Settings, worth: int) -> AbstractContextManager[Engine]:
    """The cluster if there is one. Otherwise as many processes as the work is `worth`, up to the setting."""
    if settings.cluster:
        if not find_spec("distributed"):
            raise WorkerError("A cluster needs Dask: install it with `pip install 'pubwatch[cluster]'`.")
        from pubwatch.engine.cluster import on_cluster

        return on_cluster(settings.cluster)
    count = min(worth, settings.workers or _cores())
    return on_processes(count) if count > 1 else here()


@contextmanager
def here() -> Iterator[Engine]:
    inbox: Queue[Message] = Queue()
    with looping(inbox.put) as loop:
        inbox.put(Joined([loop]))
        yield Engine(inbox, is_here=True)


def without_secrets(settings: Settings) -> Settings:
    """The settings that a task may carry."""
    secrets: dict[str, Any] = {setting.name: None for setting in fields(settings) if setting.metadata["secret"]}
    return replace(settings, **secrets)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
