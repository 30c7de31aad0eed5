"""Workers on this machine. Each is a `ProcessPoolExecutor` of one process, so that its death breaks no other."""

import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from multiprocessing import get_context
from multiprocessing.connection import Connection
from queue import SimpleQueue
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from pubwatch.engine import worker_process
from pubwatch.engine.executor import Engine, Task
from pubwatch.errors import WorkerError

#: Give up after a worker has exited this many times in a row before becoming ready.
MAX_FAILED_STARTS = 3
SPAWN = get_context("spawn")

_spawning = threading.Lock()


class Processes(Engine):
    def __init__(self, size: int) -> None:
        self.size = size
        # Each worker exits when this pipe closes, which happens however this process ends.
        self._lifeline, self._held_end = SPAWN.Pipe(duplex=False)
        self._workers = [_Worker(self._lifeline) for _ in range(size)]
        self._ran_on: WeakKeyDictionary[Future[Any], _Worker] = WeakKeyDictionary()

    def start(self, task: Task, beside: Future[Any] | None = None) -> Future[Any]:
        worker = self._ran_on[beside] if beside else min(self._workers, key=lambda each: len(each.futures))
        future = worker.submit(task)
        self._ran_on[future] = worker
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for worker in self._workers:
            worker.stop()
        self._held_end.close()
        for worker in self._workers:
            worker.join()
        self._lifeline.close()


class _Worker(threading.Thread):
    """Feeds one process. A pool runs one call at a time, so each call starts some tasks and collects finished ones."""

    def __init__(self, lifeline: Connection) -> None:
        super().__init__(name="pubwatch-worker", daemon=True)
        #: The futures of its unfinished tasks, by number.
        self.futures: dict[int, Future[Any]] = {}
        self._lifeline, self._numbers = lifeline, count()
        self._unsent: SimpleQueue[tuple[int, Task] | None] = SimpleQueue()
        self._pool: ProcessPoolExecutor | None = None
        self._is_stopping = False
        self.start()

    def submit(self, task: Task) -> Future[Any]:
        future = self.futures[number := next(self._numbers)] = Future[Any]()
        self._unsent.put((number, task))
        return future

    def stop(self) -> None:
        self._is_stopping = True
        self._unsent.put(None)

    def run(self) -> None:
        running: set[int] = set()
        while True:
            taken = [self._unsent.get() for _ in range(self._unsent.qsize() or (0 if running else 1))]
            if self._is_stopping:
                return self._close_pool()
            tasks = dict(filter(None, taken))
            try:
                results = self._exchange(tasks, is_idle=not running)
            except Exception as error:
                self._close_pool()
                results = dict.fromkeys([*running, *tasks], (None, error))
            running = (running | tasks.keys()) - results.keys()
            for number, (value, failure) in results.items():
                future = self.futures.pop(number)
                future.set_exception(failure) if failure else future.set_result(value)

    def _exchange(self, tasks: dict[int, Task], *, is_idle: bool) -> worker_process.Results:
        self._pool = self._pool or self._open_pool()
        try:
            call = self._pool.submit(worker_process.exchange, tasks)
        except BrokenExecutor:
            if not is_idle:
                raise
            self._close_pool()  # it died between two tasks, so none is to blame
            return self._exchange(tasks, is_idle=False)
        return call.result()

    def _open_pool(self) -> ProcessPoolExecutor:
        for _ in range(MAX_FAILED_STARTS):
            with suppress(BrokenExecutor, OSError):
                pool = ProcessPoolExecutor(1, SPAWN, worker_process.prepare, (self._lifeline,))
                with _main_module_hidden():
                    first_call = pool.submit(worker_process.exchange, {})
                first_call.result()
                return pool
            if self._is_stopping:
                break
        raise WorkerError("A worker process cannot be started. PUBWATCH_WORKERS=1 does without them.")

    def _close_pool(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """A spawned process runs its parent's main module again, and a user's script may not be written for that."""
    with _spawning:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main
