"""Workers on this machine. Each is a new interpreter, so the caller's main module is never imported again."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from queue import Empty, Queue
from typing import Any

from pubwatch.engine.pool import MAX_QUEUED_REPORTS, Engine
from pubwatch.engine.tasks import Joined, Left, WorkerMessage
from pubwatch.engine.worker import serve
from pubwatch.errors import WorkerError

#: Give up after a worker has exited this many times in a row before becoming ready.
MAX_FAILED_STARTS = 3
PROGRAM = f"from {__name__} import work; work()"


class ProcessWorker:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            # In a session of its own, so that Ctrl-C reaches only the coordinator.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", PROGRAM, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=_environment(),
                start_new_session=True,
            )

    def start(self, number: int, task: Any) -> None:
        with suppress(OSError):  # it has died, and its supervisor will report it
            self.connection.send_bytes(pickle.dumps((number, task)))


class _Supervisor(threading.Thread):
    """Forwards the reports of one worker, and restarts the worker when it dies."""

    def __init__(self, inbox: Queue[WorkerMessage]) -> None:
        super().__init__(name="pubwatch-keeping", daemon=True)
        self._inbox, self._worker = inbox, ProcessWorker()
        self._is_ending, self._replacing = False, threading.Lock()

    def run(self) -> None:
        failed_starts = 0
        try:
            while (failed_starts := 0 if self._listen() else failed_starts + 1) < MAX_FAILED_STARTS:
                with self._replacing:
                    if self._is_ending:
                        return
                    self._worker = ProcessWorker()
        except OSError as error:
            self._inbox.put(error)
        else:
            self._inbox.put(WorkerError("A worker process cannot be started. PUBWATCH_WORKERS=1 does without them."))

    def end(self) -> None:
        with self._replacing:
            self._is_ending = True
            self._worker.process.kill()

    def _listen(self) -> bool:
        """Forward reports until the worker dies. Return whether it ever became ready."""
        worker, was_ready = self._worker, False
        with suppress(EOFError, OSError):
            was_ready = worker.connection.recv()
            self._inbox.put(Joined([worker]))
            while not self._is_ending:
                self._inbox.put(worker.connection.recv_bytes())
        worker.process.kill()
        worker.process.wait()
        if was_ready:
            self._inbox.put(Left(worker))
        return was_ready


@contextmanager
def on_processes(count: int) -> Iterator[Engine]:
    inbox: Queue[WorkerMessage] = Queue(MAX_QUEUED_REPORTS)
    supervisors = []
    try:
        for _ in range(count):
            supervisors.append(supervisor := _Supervisor(inbox))
            supervisor.start()
        engine = Engine(inbox)
        while engine.size < count:  # or the first to be ready would be given all of a small job
            engine.receive()
        yield engine
    finally:
        for supervisor in supervisors:
            supervisor.end()
        while any(supervisor.is_alive() for supervisor in supervisors):
            with suppress(Empty):  # a supervisor may be blocked on the full inbox
                inbox.get(timeout=0.01)


def work() -> None:
    """Run a worker process. It exits when its connection closes, which happens however the coordinator ends."""
    connection = Connection(int(sys.argv[1]))

    def orders() -> Iterator[bytes]:
        with suppress(EOFError, OSError):
            connection.send(True)
            while True:
                yield connection.recv_bytes()
        os._exit(0)

    serve(orders(), connection.send_bytes)


def _environment() -> dict[str, str]:
    """Return a worker's environment: this process's, without the settings, which may hold passwords."""
    kept = {name: os.environ[name] for name in os.environ if not name.startswith(("PUBWATCH_", "PG"))}
    own = {"PUBWATCH_MODELS": os.environ.get("PUBWATCH_MODELS", ""), "PYTHONPATH": os.pathsep.join(sys.path)}
    return kept | own | {"OPENBLAS_NUM_THREADS": "1"}
