"""An event loop in a thread of its own, on which any thread can start a coroutine."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


class LoopThread:
    def __init__(self) -> None:
        self._loop, self._ended = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="pubwatch-network", daemon=True)
        self._thread.start()

    def start(self, task: Callable[[], Coroutine[Any, Any, T]]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(task(), self._loop)

    def close(self) -> None:
        """Cancel the coroutines that are still running, and wait until they have ended."""
        self._loop.call_soon_threadsafe(self._ended.set)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._ended.wait())


@cache
def worker_loop() -> LoopThread:
    """Return the loop that all tasks of a worker process share."""
    return LoopThread()
