"""The coordinator, which assigns tasks to workers."""

import pickle
from collections import deque
from itertools import count
from queue import Queue
from typing import Any

from pubwatch.engine.tasks import AsyncTask, GeneratorTask, Joined, Left, TaskReport, TaskStatus, Worker, WorkerMessage
from pubwatch.fetch.background import wait_for_item

#: Workers block once this many of their reports are waiting for the coordinator.
MAX_QUEUED_REPORTS = 32


class Engine:
    """Assigns tasks and receives reports. It is not thread-safe. Workers join and leave through `inbox`."""

    def __init__(self, inbox: Queue[WorkerMessage], *, is_in_process: bool = False) -> None:
        #: Whether tasks run in this process, where they are not pickled and may share things.
        self.is_in_process = is_in_process
        self._inbox, self._numbers = inbox, count()
        self._loads: dict[Worker, set[int]] = {}
        self._workers: dict[int, Worker] = {}
        self._alone: set[Worker] = set()
        self._died: deque[int] = deque()

    @property
    def size(self) -> int:
        return len(self._loads)

    def has_room(self, at_once: int) -> bool:
        """Return whether some worker has fewer than `at_once` tasks."""
        return any(len(load) < at_once for worker, load in self._loads.items() if worker not in self._alone)

    def start(self, task: AsyncTask | GeneratorTask, *, alone: bool = False) -> int:
        """Give a task to the least busy worker, and return its number. With `alone`, check `has_room(1)` first."""
        worker = min(self._loads.keys() - self._alone, key=lambda each: len(self._loads[each]))
        number = next(self._numbers)
        self._loads[worker].add(number)
        self._workers[number] = worker
        if alone:
            self._alone.add(worker)
        worker.start(number, task)
        return number

    def receive(self) -> tuple[int, Any] | None:
        """Wait for a message. Return a task's number with its next item or its status, or None if there is neither.

        None means that a worker joined or left. An exception in a task is raised here.
        """
        if self._died:
            return self._died.popleft(), TaskStatus.DIED
        message = wait_for_item(self._inbox)
        match pickle.loads(message) if isinstance(message, bytes) else message:
            case (Exception() as error) | TaskReport(content=Exception() as error):
                raise error
            case Joined(workers):
                self._loads |= {worker: set() for worker in workers}
            case Left(worker):
                for number in sorted(self._loads[worker]):
                    self._end(number)
                    self._died.append(number)
                del self._loads[worker]
            case TaskReport(number, content) if number in self._workers:
                if content is TaskStatus.DONE:
                    self._end(number)
                return number, content
        return None

    def _end(self, number: int) -> None:
        worker = self._workers.pop(number)
        self._loads[worker].remove(number)
        self._alone.discard(worker)
