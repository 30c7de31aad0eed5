"""Workers on Dask distributed. Each runs one long Dask task, which talks to the coordinator through two queues.

This lets a worker crawl many hosts at once and send results as it goes, and leaves retries to the engine alone.
"""

import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from queue import Full, Queue
from typing import Any

import distributed
from distributed import KilledWorker

from pubwatch.engine.fingerprint import fingerprint
from pubwatch.engine.pool import MAX_QUEUED_REPORTS, Engine
from pubwatch.engine.tasks import Joined, Left, WorkerMessage
from pubwatch.engine.worker import serve
from pubwatch.errors import WorkerError

#: How long to wait for the scheduler, for the first worker, and for a new worker once all have died.
CONNECT_SECONDS, FIRST_WORKER_SECONDS, NEXT_WORKER_SECONDS = 10.0, 10.0, 60.0
#: How often the list of workers is refreshed.
REFRESH_SECONDS = 0.5
#: An empty queue is polled with a growing pause. A blocking read with a timeout would log a traceback on the scheduler.
MIN_PAUSE, MAX_PAUSE = 0.005, 0.2


class DaskWorker:
    """One Dask worker process."""

    def __init__(self, client: Any, address: str, id_: str, reports: Any) -> None:
        #: Identifies the worker, since a restarted one may get the same address.
        self.id = id_
        self._orders = distributed.Queue(f"pubwatch-orders-{uuid.uuid4()}", client)
        # Bound to this worker, or Dask would run it again elsewhere.
        self.serving = client.submit(_work, self._orders.name, reports.name, workers=[address], pure=False)

    def start(self, number: int, task: Any) -> None:
        with suppress(Exception):  # the scheduler is lost, and the listener will report it
            self._orders.put(pickle.dumps((number, task)))

    def stop(self) -> None:
        with suppress(Exception):
            self.serving.cancel()
            self._orders.close()


class _Listener(threading.Thread):
    """Forwards the workers' reports, and announces workers that join or leave."""

    def __init__(self, client: Any, address: str, inbox: Queue[WorkerMessage]) -> None:
        super().__init__(name="pubwatch-listening", daemon=True)
        self._client, self._address, self._inbox = client, address, inbox
        self._reports = distributed.Queue(f"pubwatch-reports-{uuid.uuid4()}", client)
        self._workers: dict[str, DaskWorker] = {}
        self._ended = threading.Event()
        self._deadline = time.monotonic() + FIRST_WORKER_SECONDS

    def run(self) -> None:
        try:
            refreshed_at = -REFRESH_SECONDS
            for reports in _poll(self._reports, self._ended.is_set):
                for report in reports:
                    self._post(report)
                if time.monotonic() - refreshed_at >= REFRESH_SECONDS:
                    self._refresh_workers()
                    refreshed_at = time.monotonic()
        except WorkerError as error:
            self._post(error)
        except Exception:  # Dask's exceptions have no common base class
            self._post(WorkerError(f"The connection to the Dask scheduler at {self._address} was lost."))

    def end(self) -> None:
        self._ended.set()
        if self._client.status == "running":
            for worker in list(self._workers.values()):
                worker.stop()
            self._reports.close()

    def _post(self, message: WorkerMessage) -> None:
        while not self._ended.is_set():
            with suppress(Full):
                return self._inbox.put(message, timeout=REFRESH_SECONDS)
        return None

    def _refresh_workers(self) -> None:
        present = {address: info["id"] for address, info in self._client.scheduler_info()["workers"].items()}
        for address, worker in list(self._workers.items()):
            if present.get(address) != worker.id:
                self._post(Left(self._workers.pop(address)))
                worker.stop()
            elif worker.serving.done() and not isinstance(error := worker.serving.exception(), KilledWorker):
                raise WorkerError(f"The Dask worker at {address} has stopped working for pubwatch ({error}).")
        if new := list(self._check_workers(sorted(present.keys() - self._workers.keys()))):
            self._workers |= {each: DaskWorker(self._client, each, present[each], self._reports) for each in new}
            self._post(Joined([self._workers[each] for each in new]))
        if self._workers:
            self._deadline = time.monotonic() + NEXT_WORKER_SECONDS
        elif time.monotonic() > self._deadline:
            start = f"dask worker {self._address}"
            raise WorkerError(f"The Dask scheduler at {self._address} has no workers: start some with `{start}`.")

    def _check_workers(self, addresses: list[str]) -> Iterator[str]:
        """Yield the workers that respond. Raises `WorkerError` if one has other code or models than this process."""
        editions = self._client.run(fingerprint, workers=addresses, on_error="return") if addresses else {}
        for address, theirs in editions.items():
            if isinstance(theirs, OSError):  # it has just died
                continue
            if isinstance(theirs, Exception) or theirs[0] != fingerprint()[0]:
                raise WorkerError(
                    f"The Dask worker at {address} has another pubwatch, or none: install this one there."
                )
            if theirs[1] != fingerprint()[1]:
                raise WorkerError(
                    f"The Dask worker at {address} has other models: check PUBWATCH_MODELS there and here."
                )
            yield address


@contextmanager
def on_cluster(address: str) -> Iterator[Engine]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # errors are reported as WorkerError
    inbox: Queue[WorkerMessage] = Queue(MAX_QUEUED_REPORTS)
    with ExitStack() as ending:
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            raise WorkerError(
                f"No Dask scheduler answers at {address}: check that it runs, at an address like tcp://10.0.0.5:8786."
            ) from None
        ending.callback(client.close)
        listener = _Listener(client, address, inbox)
        ending.callback(listener.end)
        listener.start()
        yield Engine(inbox)


def _work(orders_name: str, reports_name: str) -> None:
    """Serve the coordinator until this Dask task is cancelled, which also happens when the coordinator exits."""
    worker, client = distributed.get_worker(), distributed.get_client()
    state = worker.state.tasks[worker.get_current_task()]
    distributed.secede()  # the worker's threads stay free for others
    orders, reports = (distributed.Queue(name, client) for name in (orders_name, reports_name))

    def is_over() -> bool:
        return state.state == "cancelled"

    def send(report: bytes) -> None:
        while reports.qsize() >= MAX_QUEUED_REPORTS and not is_over():
            time.sleep(MAX_PAUSE)
        reports.put(report)

    try:
        serve(chain.from_iterable(_poll(orders, is_over)), send)
    finally:
        orders.close()
        reports.close()


def _poll(queue: Any, is_over: Callable[[], bool]) -> Iterator[list[bytes]]:
    """Poll a queue until `is_over`, and yield its contents each time."""
    pause = 0.0
    while not is_over():
        time.sleep(pause)
        yield (items := queue.get(batch=True))
        pause = MIN_PAUSE if items else min(2 * pause + MIN_PAUSE, MAX_PAUSE)
