"""Run arbitrary tasks in this process, in local worker processes or on a Dask cluster."""

from pubwatch.engine.choice import open_engine, without_secrets
from pubwatch.engine.executor import Engine, InProcess
from pubwatch.engine.mapping import TaskStatus, map_tasks

__all__ = ["Engine", "InProcess", "TaskStatus", "map_tasks", "open_engine", "without_secrets"]
