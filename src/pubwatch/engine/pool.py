"""The coordinator's side: which worker has which task."""

import pickle
from collections import deque
from itertools import count
from queue import Queue
from typing import Any

from pubwatch.engine.tasks import Computing, Ending, Joined, Left, Message, Report, Waiting, Worker
from pubwatch.fetch.background import next_of

#: Workers are held up once this many of their reports wait for the coordinator.
REPORTS_WAITING = 32


class Engine:
    """Its methods are for one thread. Workers come and go by the messages in `inbox`."""

    def __init__(self, inbox: Queue[Message], *, is_here: bool = False) -> None:
        #: Whether tasks run in this process, where they are not pickled and may share things.
        self.is_here = is_here
        self._inbox, self._numbers = inbox, count()
        self._loads: dict[Worker, set[int]] = {}
        self._workers: dict[int, Worker] = {}
        self._alone: set[Worker] = set()
        self._died: deque[int] = deque()

    @property
    def size(self) -> int:
        return len(self._loads)

    def has_room(self, at_once: int) -> bool:
        """Whether some worker has fewer tasks than this."""
        return any(len(load) < at_once for worker, load in self._loads.items() if worker not in self._alone)

    def start(self, task: Waiting | Computing, *, alone: bool = False) -> int:
        """Give a task to the least busy worker, and get its number. To be `alone` there, it needs `has_room(1)`."""
        worker = min(self._loads.keys() - self._alone, key=lambda each: len(self._loads[each]))
        number = next(self._numbers)
        self._loads[worker].add(number)
        self._workers[number] = worker
        if alone:
            self._alone.add(worker)
        worker.start(number, task)
        return number

    def receive(self) -> tuple[int, Any] | None:
        """A task's number, with its next item or its `Ending`; or None if only the workers have changed.

        A task's exception is raised here.
        """
        if self._died:
            return self._died.popleft(), Ending.DIED
        message = next_of(self._inbox)
        match pickle.loads(message) if isinstance(message, bytes) else message:
            case (Exception() as problem) | Report(content=Exception() as problem):
                raise problem
            case Joined(workers):
                self._loads |= {worker: set() for worker in workers}
            case Left(worker):
                for number in sorted(self._loads[worker]):
                    self._end(number)
                    self._died.append(number)
                del self._loads[worker]
            case Report(number, content) if number in self._workers:
                if content is Ending.DONE:
                    self._end(number)
                return number, content
        return None

    def _end(self, number: int) -> None:
        worker = self._workers.pop(number)
        self._loads[worker].remove(number)
        self._alone.discard(worker)
