"""Run arbitrary tasks in this process, in local worker processes or on a Dask cluster."""

from pubwatch.engine.choice import here, open_engine, without_secrets
from pubwatch.engine.mapping import spread
from pubwatch.engine.pool import Engine
from pubwatch.engine.tasks import Ending

__all__ = ["Ending", "Engine", "here", "open_engine", "spread", "without_secrets"]
