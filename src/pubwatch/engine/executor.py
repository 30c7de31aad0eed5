"""The interface of all engines, and the one that stays in this process."""

import inspect
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import partial
from typing import Any, TypeVar

from pubwatch.engine.event_loop import LoopThread
from pubwatch.fetch.background import POLL_SECONDS, raise_if_stopped

T = TypeVar("T")
Task = Callable[[], Any]

#: Workers collect garbage less often than by default, since parsing makes many objects but few cycles.
GC_THRESHOLD = 50_000


class Engine(Executor):
    """An executor that also takes coroutine functions. A worker runs many of those at once, on one event loop.

    If a worker dies, the futures of its tasks raise `BrokenExecutor`, and the engine goes on working.
    Shutting it down ends the tasks that are still running.
    """

    #: Whether tasks run in this process, where they are not pickled and may share things.
    is_in_process = False
    #: Whether it starts the tasks of a dead worker again by itself, a few times, before it reports the death.
    reruns_tasks = False
    #: The number of workers.
    size = 1

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self.start(partial(fn, *args, **kwargs))

    def start(self, task: Task, beside: Future[Any] | None = None) -> Future[Any]:
        """Submit a task. With `beside`, prefer the worker that ran that earlier task."""
        raise NotImplementedError

    def wait(self, futures: Collection[Future[T]]) -> set[Future[T]]:
        """Wait briefly for any of the futures, and return those that are done. Call it in a loop."""
        raise_if_stopped()
        return wait(futures, POLL_SECONDS, FIRST_COMPLETED).done


class InProcess(Engine):
    """Runs a coroutine in a background thread, and any other task at once."""

    is_in_process = True

    def __init__(self) -> None:
        self._loop = LoopThread()

    def start(self, task: Task, beside: Future[Any] | None = None) -> Future[Any]:
        return start_here(task, self._loop)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._loop.close()


def start_here(task: Task, loop: LoopThread) -> Future[Any]:
    """Start a coroutine function on the loop. Run any other function to its end."""
    if inspect.iscoroutinefunction(task):
        return loop.start(task)
    future: Future[Any] = Future()
    try:
        future.set_result(task())
    except Exception as error:
        future.set_exception(error)
    return future
