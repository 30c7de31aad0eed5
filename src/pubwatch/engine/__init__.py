"""Run arbitrary tasks in this process, in local worker processes or on a Dask cluster."""

from pubwatch.engine.choice import in_process, open_engine, without_secrets
from pubwatch.engine.mapping import map_tasks
from pubwatch.engine.pool import Engine
from pubwatch.engine.tasks import TaskStatus

__all__ = ["Engine", "TaskStatus", "in_process", "map_tasks", "open_engine", "without_secrets"]
