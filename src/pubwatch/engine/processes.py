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

from pubwatch.engine.pool import REPORTS_WAITING, Engine
from pubwatch.engine.tasks import Joined, Left, Message
from pubwatch.engine.worker import serve
from pubwatch.errors import WorkerError

#: A worker that ends this often in a row before it is ready never will be.
FALSE_STARTS = 3
PROGRAM = f"from {__name__} import work; work()"


class Process:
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
        with suppress(OSError):  # it has died, which its keeper is about to say
            self.connection.send_bytes(pickle.dumps((number, task)))


class _Keeper(threading.Thread):
    """It passes on what one worker says, and starts another when that dies."""

    def __init__(self, inbox: Queue[Message]) -> None:
        super().__init__(name="pubwatch-keeping", daemon=True)
        self._inbox, self._worker = inbox, Process()
        self._is_ending, self._replacing = False, threading.Lock()

    def run(self) -> None:
        false_starts = 0
        try:
            while (false_starts := 0 if self._listen() else false_starts + 1) < FALSE_STARTS:
                with self._replacing:
                    if self._is_ending:
                        return
                    self._worker = Process()
        except OSError as problem:
            self._inbox.put(problem)
        else:
            self._inbox.put(WorkerError("A worker process cannot be started. PUBWATCH_WORKERS=1 does without them."))

    def end(self) -> None:
        with self._replacing:
            self._is_ending = True
            self._worker.process.kill()

    def _listen(self) -> bool:
        """Until the worker dies. Gives whether it was ever ready."""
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
    inbox: Queue[Message] = Queue(REPORTS_WAITING)
    keepers = []
    try:
        for _ in range(count):
            keepers.append(keeper := _Keeper(inbox))
            keeper.start()
        engine = Engine(inbox)
        while engine.size < count:  # or the first to be ready would be given all of a small job
            engine.receive()
        yield engine
    finally:
        for keeper in keepers:
            keeper.end()
        while any(keeper.is_alive() for keeper in keepers):
            with suppress(Empty):  # a keeper may be waiting for room
                inbox.get(timeout=0.01)


def work() -> None:
    """A worker's whole life. The system closes the connection however the coordinator ends, and so ends this too."""
    connection = Connection(int(sys.argv[1]))

    def orders() -> Iterator[bytes]:
        with suppress(EOFError, OSError):
            connection.send(True)
            while True:
                yield connection.recv_bytes()
        os._exit(0)

    serve(orders(), connection.send_bytes)


def _environment() -> dict[str, str]:
    """This process's, without its settings, which may hold passwords."""
    kept = {name: os.environ[name] for name in os.environ if not name.startswith(("PUBWATCH_", "PG"))}
    own = {"PUBWATCH_MODELS": os.environ.get("PUBWATCH_MODELS", ""), "PYTHONPATH": os.pathsep.join(sys.path)}
    return kept | own | {"OPENBLAS_NUM_THREADS": "1"}
