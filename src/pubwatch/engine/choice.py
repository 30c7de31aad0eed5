"""Choose where tasks run."""

import os
from dataclasses import fields, replace
from importlib.util import find_spec
from typing import Any

from pubwatch.engine.executor import Engine, InProcess
from pubwatch.errors import WorkerError
from pubwatch.settings import Settings


def open_engine(settings: Settings, max_workers: int) -> Engine:
    """Open the cluster if one is set. Otherwise start up to `max_workers` processes, within the `workers` setting."""
    if settings.cluster:
        if not find_spec("distributed"):
            raise WorkerError('A cluster needs Dask: run `pip install ".[cluster]"` in a clone of pubwatch.')
        from pubwatch.engine.cluster import Cluster

        return Cluster(settings.cluster)
    if (count := min(max_workers, settings.workers or _cores())) > 1:
        from pubwatch.engine.processes import Processes

        return Processes(count)
    return InProcess()


def without_secrets(settings: Settings) -> Settings:
    """Return the settings without secrets, so that they can be sent to a worker."""
    secrets: dict[str, Any] = {setting.name: None for setting in fields(settings) if setting.metadata["secret"]}
    return replace(settings, **secrets)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
