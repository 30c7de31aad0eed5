"""Workers on Dask distributed. Each task is one Dask future, so Dask places it, shows it and runs it again."""

import gc
import inspect
import logging
import pickle
import threading
import time
from collections.abc import Collection, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import dask
import distributed
from distributed import KilledWorker

from pubwatch.engine.event_loop import worker_loop
from pubwatch.engine.executor import GC_THRESHOLD, Engine, Task
from pubwatch.engine.fingerprint import fingerprint
from pubwatch.errors import WorkerError

T = TypeVar("T")

#: How long to wait for the scheduler, for the first worker, and for a new worker once all have died.
CONNECT_SECONDS, FIRST_WORKER_SECONDS, NEXT_WORKER_SECONDS = 10.0, 10.0, 60.0
#: How often the list of workers is refreshed, and how often a waiting task checks whether it is still wanted.
REFRESH_SECONDS = 1.0


class Cluster(Engine):
    reruns_tasks = True

    def __init__(self, address: str) -> None:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # errors are reported as WorkerError
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "10GB"})  # a task carries its own data
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            raise WorkerError(
                f"No Dask scheduler answers at {address}: check that it runs, at an address like tcp://10.0.0.5:8786."
            ) from None
        self._address = address
        self._ran_on: WeakKeyDictionary[Future[Any], str] = WeakKeyDictionary()
        #: The id of each checked worker, by its address. A restarted one may get the same address.
        self._checked: dict[str, str] = {}
        self._deadline = time.monotonic() + FIRST_WORKER_SECONDS
        try:
            while not self._refresh():
                time.sleep(REFRESH_SECONDS)
        except BaseException:
            self.shutdown()
            raise

    def start(self, task: Task, beside: Future[Any] | None = None) -> Future[Any]:
        place = self._ran_on.get(beside) if beside else None
        near = {"workers": [place], "allow_other_workers": True} if place else {}
        future: Future[Any] = Future()
        try:
            sent = self._client.get_executor(pure=False, **near).submit(_Call(task))
        except (OSError, RuntimeError):
            raise self._lost() from None
        sent.add_done_callback(partial(self._settle, future))
        return future

    def wait(self, futures: Collection[Future[T]]) -> set[Future[T]]:
        if time.monotonic() - self._refreshed_at >= REFRESH_SECONDS:
            self._refresh()
        return super().wait(futures)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.close()

    def _settle(self, future: Future[Any], sent: Future[tuple[str, bytes]]) -> None:
        try:
            self._ran_on[future], result = sent.result()
            future.set_result(pickle.loads(result))
        except KilledWorker:
            future.set_exception(BrokenExecutor())
        except CancelledError:
            future.set_exception(self._lost())
        except Exception as error:
            future.set_exception(error)

    def _refresh(self) -> int:
        """Count the workers, and check the new ones. Raises `WorkerError` if there have been none for too long."""
        try:
            scheduler: Any = self._client.scheduler
            workers = self._client.sync(scheduler.identity, n_workers=-1)["workers"]
            new = [address for address, info in workers.items() if self._checked.get(address) != info["id"]]
            editions = self._client.run(fingerprint, workers=new, on_error="return") if new else {}
        except Exception:  # Dask's exceptions have no common base class
            raise self._lost() from None
        for address, theirs in editions.items():
            if not isinstance(theirs, OSError):  # otherwise it has just died
                _check_edition(address, theirs, fingerprint())
                self._checked[address] = workers[address]["id"]
        self._refreshed_at = time.monotonic()
        if workers:
            self.size, self._deadline = len(workers), self._refreshed_at + NEXT_WORKER_SECONDS
        elif self._refreshed_at > self._deadline:
            start = f"dask worker {self._address}"
            raise WorkerError(f"The Dask scheduler at {self._address} has no workers: start some with `{start}`.")
        return len(workers)

    def _lost(self) -> WorkerError:
        return WorkerError(f"The connection to the Dask scheduler at {self._address} was lost.")


class _Call:
    """A task as Dask gets it. It is pickled already, so that Dask need not search its arguments for futures."""

    def __init__(self, task: Task) -> None:
        #: Dask's dashboard groups tasks by this name.
        self.__name__ = "pubwatch_" + getattr(task, "func", task).__name__.strip("_")
        self._task, self._edition = pickle.dumps(task), fingerprint()

    def __call__(self) -> tuple[str, bytes]:
        """Return the worker's address, and the pickled result."""
        worker = distributed.get_worker()
        _check_edition(worker.address, fingerprint(), self._edition)  # it may have joined a moment ago
        gc.set_threshold(GC_THRESHOLD)
        task = pickle.loads(self._task)
        return worker.address, pickle.dumps(_await(task, worker) if inspect.iscoroutinefunction(task) else task())


def _await(task: Task, worker: Any) -> Any:
    """Run a coroutine until it ends or Dask cancels its task, which happens when the coordinator exits."""
    state = worker.state.tasks[worker.get_current_task()]
    distributed.secede()  # the worker may start further tasks while this one waits for the network
    running = worker_loop().start(task)
    with _unprofiled(worker):
        while not wait([running], REFRESH_SECONDS).done:
            if state.state == "cancelled":
                running.cancel()
                break
    return running.result()


@contextmanager
def _unprofiled(worker: Any) -> Iterator[None]:
    """Hide this thread from Dask's profiler, which would sample dozens of idle threads 100 times a second."""
    thread = threading.get_ident()
    with worker.active_threads_lock:
        key = worker.active_threads.pop(thread)
    try:
        yield
    finally:
        with worker.active_threads_lock:
            worker.active_threads[thread] = key


def _check_edition(address: str, theirs: tuple[str, str] | Exception, ours: tuple[str, str]) -> None:
    if isinstance(theirs, Exception) or theirs[0] != ours[0]:
        raise WorkerError(f"The Dask worker at {address} has another pubwatch, or none: install this one there.")
    if theirs[1] != ours[1]:
        raise WorkerError(f"The Dask worker at {address} has other models: check PUBWATCH_MODELS there and here.")
