"""The types of tasks, and of the messages that workers send."""

from collections.abc import Callable, Coroutine, Iterable
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

#: An I/O-bound task: a coroutine function that takes an `emit` callback. A worker runs many at once.
AsyncTask = Callable[[Callable[[Any], None]], Coroutine[Any, Any, None]]
#: A CPU-bound task: a generator function. It is paused until its items are consumed.
GeneratorTask = Callable[[], Iterable[Any]]


class TaskStatus(Enum):
    DONE = auto()
    #: Its worker died. That may be the fault of any task that the worker had, or of none.
    DIED = auto()


class TaskReport(NamedTuple):
    number: int
    #: An item of the task, its `TaskStatus`, or the exception that it raised.
    content: Any


class Worker(Protocol):
    def start(self, number: int, task: Any) -> None: ...


class Joined(NamedTuple):
    workers: list[Worker]


class Left(NamedTuple):
    worker: Worker


#: A message to the coordinator. Bytes are a pickled `TaskReport`, and an exception ends all work.
WorkerMessage = bytes | TaskReport | Joined | Left | Exception
