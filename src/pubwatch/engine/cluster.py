"""Workers on Dask distributed. Each runs one long Dask task, which talks to the coordinator through two queues.

So a worker can keep many hosts in flight, results come while work goes on, and only the engine decides on retries.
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

from pubwatch.engine.edition import edition
from pubwatch.engine.pool import REPORTS_WAITING, Engine
from pubwatch.engine.tasks import Joined, Left, Message
from pubwatch.engine.worker import serve
from pubwatch.errors import WorkerError

#: In seconds: the wait for the scheduler, for a first worker, and for another once all have died.
CONNECTING, FIRST_WORKER, NEXT_WORKER = 10.0, 10.0, 60.0
#: Seconds between two looks at who is still there.
ROLL_CALL = 0.5
#: An empty queue is looked at again after a pause that grows. A timeout would put a traceback in the scheduler's log.
SHORTEST_PAUSE, LONGEST_PAUSE = 0.005, 0.2


class Remote:
    """One Dask worker process."""

    def __init__(self, client: Any, address: str, id_: str, reports: Any) -> None:
        #: One that is started anew may get the same address.
        self.id = id_
        self._orders = distributed.Queue(f"pubwatch-orders-{uuid.uuid4()}", client)
        # Bound to this worker, or Dask would run it again elsewhere.
        self.serving = client.submit(_work, self._orders.name, reports.name, workers=[address], pure=False)

    def start(self, number: int, task: Any) -> None:
        with suppress(Exception):  # the scheduler is lost, which the listener is about to say
            self._orders.put(pickle.dumps((number, task)))

    def dismiss(self) -> None:
        with suppress(Exception):
            self.serving.cancel()
            self._orders.close()


class _Listener(threading.Thread):
    """It passes on what the workers say, and tells when one comes or goes."""

    def __init__(self, client: Any, address: str, inbox: Queue[Message]) -> None:
        super().__init__(name="pubwatch-listening", daemon=True)
        self._client, self._address, self._inbox = client, address, inbox
        self._reports = distributed.Queue(f"pubwatch-reports-{uuid.uuid4()}", client)
        self._workers: dict[str, Remote] = {}
        self._ended = threading.Event()
        self._gives_up_at = time.monotonic() + FIRST_WORKER

    def run(self) -> None:
        try:
            called_at = -ROLL_CALL
            for reports in _polled(self._reports, self._ended.is_set):
                for report in reports:
                    self._tell(report)
                if time.monotonic() - called_at >= ROLL_CALL:
                    self._call_roll()
                    called_at = time.monotonic()
        except WorkerError as problem:
            self._tell(problem)
        except Exception:  # Dask has no one family of exceptions
            self._tell(WorkerError(f"The connection to the Dask scheduler at {self._address} was lost."))

    def end(self) -> None:
        self._ended.set()
        if self._client.status == "running":
            for worker in list(self._workers.values()):
                worker.dismiss()
            self._reports.close()

    def _tell(self, message: Message) -> None:
        while not self._ended.is_set():
            with suppress(Full):
                return self._inbox.put(message, timeout=ROLL_CALL)
        return None

    def _call_roll(self) -> None:
        present = {address: info["id"] for address, info in self._client.scheduler_info()["workers"].items()}
        for address, worker in list(self._workers.items()):
            if present.get(address) != worker.id:
                self._tell(Left(self._workers.pop(address)))
                worker.dismiss()
            elif worker.serving.done() and not isinstance(problem := worker.serving.exception(), KilledWorker):
                raise WorkerError(f"The Dask worker at {address} has stopped working for pubwatch ({problem}).")
        if new := list(self._vetted(sorted(present.keys() - self._workers.keys()))):
            self._workers |= {each: Remote(self._client, each, present[each], self._reports) for each in new}
            self._tell(Joined([self._workers[each] for each in new]))
        if self._workers:
            self._gives_up_at = time.monotonic() + NEXT_WORKER
        elif time.monotonic() > self._gives_up_at:
            start = f"dask worker {self._address}"
            raise WorkerError(f"The Dask scheduler at {self._address} has no workers: start some with `{start}`.")

    def _vetted(self, addresses: list[str]) -> Iterator[str]:
        """Those that answer. Raises `WorkerError` for a worker whose results would differ from this process's."""
        editions = self._client.run(edition, workers=addresses, on_error="return") if addresses else {}
        for address, theirs in editions.items():
            if isinstance(theirs, OSError):  # it has just died
                continue
            if isinstance(theirs, Exception) or theirs[0] != edition()[0]:
                raise WorkerError(
                    f"The Dask worker at {address} has another pubwatch, or none: install this one there."
                )
            if theirs[1] != edition()[1]:
                raise WorkerError(
                    f"The Dask worker at {address} has other models: check PUBWATCH_MODELS there and here."
                )
            yield address


@contextmanager
def on_cluster(address: str) -> Iterator[Engine]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its troubles are told in sentences
    inbox: Queue[Message] = Queue(REPORTS_WAITING)
    with ExitStack() as ending:
        try:
            client = distributed.Client(address, timeout=CONNECTING, set_as_default=False)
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
    """The Dask task. It ends when it is cancelled, as it is when the coordinator has gone."""
    worker, client = distributed.get_worker(), distributed.get_client()
    state = worker.state.tasks[worker.get_current_task()]
    distributed.secede()  # the worker's threads stay free for others
    orders, reports = (distributed.Queue(name, client) for name in (orders_name, reports_name))

    def is_over() -> bool:
        return state.state == "cancelled"

    def send(report: bytes) -> None:
        while reports.qsize() >= REPORTS_WAITING and not is_over():
            time.sleep(LONGEST_PAUSE)
        reports.put(report)

    try:
        serve(chain.from_iterable(_polled(orders, is_over)), send)
    finally:
        orders.close()
        reports.close()


def _polled(queue: Any, is_over: Callable[[], bool]) -> Iterator[list[bytes]]:
    """Again and again, all that the queue holds."""
    pause = 0.0
    while not is_over():
        time.sleep(pause)
        yield (items := queue.get(batch=True))
        pause = SHORTEST_PAUSE if items else min(2 * pause + SHORTEST_PAUSE, LONGEST_PAUSE)
