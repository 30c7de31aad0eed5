"""What a task is, and what its worker says of it."""

from collections.abc import Callable, Coroutine, Iterable
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

#: A task that mostly waits: a coroutine function that is given a function to emit with. A worker runs many at once.
Waiting = Callable[[Callable[[Any], None]], Coroutine[Any, Any, None]]
#: A task that computes: a generator function. It is held up while its items are not taken.
Computing = Callable[[], Iterable[Any]]


class Ending(Enum):
    DONE = auto()
    #: Its worker died. That may be the fault of any task that the worker had, or of none.
    DIED = auto()


class Report(NamedTuple):
    number: int
    #: An item of the task, its `Ending`, or the exception that it raised.
    content: Any


class Worker(Protocol):
    def start(self, number: int, task: Any) -> None: ...


class Joined(NamedTuple):
    workers: list[Worker]


class Left(NamedTuple):
    worker: Worker


#: What reaches the coordinator. Bytes are a pickled `Report`, and an exception ends all work.
Message = bytes | Report | Joined | Left | Exception
