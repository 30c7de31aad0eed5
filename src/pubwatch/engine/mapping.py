"""Tasks that compute, one on each worker, with one retry for each."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pubwatch.engine.pool import Engine
from pubwatch.engine.tasks import Computing, Ending

Subject = TypeVar("Subject")
#: Finished work waits for slower work before it, so there are more tasks in flight than workers.
TASKS_FOR_A_WORKER = 3
#: No further task is taken while those in flight are this large.
BYTES_IN_FLIGHT = 150_000_000


@dataclass(slots=True, eq=False)
class _Flight(Generic[Subject]):
    subject: Subject
    items: deque[Any] = field(default_factory=deque)
    #: How many items have come, and how many of those a retry has still to give again.
    received: int = 0
    repeats: int = 0
    has_died: bool = False
    has_ended: bool = False

    def take(self, content: Any) -> bool:
        """Gives whether to try again."""
        if content is Ending.DIED and not self.has_died:
            self.has_died, self.repeats = True, self.received
            return True
        self.has_ended = isinstance(content, Ending)
        if self.repeats and not self.has_ended:
            self.repeats -= 1
        else:
            self.received += 1
            self.items.append(content)
        return False


def spread(
    engine: Engine,
    subjects: Iterable[Subject],
    task_for: Callable[[Subject], Computing],
    *,
    in_order: bool = False,
    size_of: Callable[[Subject], int] = lambda subject: 0,
) -> Iterator[tuple[Subject, Any]]:
    """Each subject with each item of its task, and then with its `Ending`, which is `DIED` only after a retry.

    A task must give the same items each time that it is run. None is passed on twice.
    """
    if engine.is_here:
        for subject in subjects:
            yield from ((subject, item) for item in task_for(subject)())
            yield subject, Ending.DONE
        return
    coming = map(_Flight, subjects)
    flights: list[_Flight[Subject]] = []
    running: dict[int, _Flight[Subject]] = {}
    unstarted: deque[_Flight[Subject]] = deque()

    def may_take_more() -> bool:
        size = sum(size_of(each.subject) for each in flights)
        return len(flights) <= TASKS_FOR_A_WORKER * engine.size and size < BYTES_IN_FLIGHT

    while True:
        while not unstarted or engine.has_room(1):
            if unstarted:
                running[engine.start(task_for(unstarted[0].subject), alone=True)] = unstarted[0]
                unstarted.popleft()
            elif may_take_more() and (flight := next(coming, None)):
                flights.append(flight)
                unstarted.append(flight)
            else:
                break
        if not flights:
            return
        if report := engine.receive():
            number, content = report
            flight = running.pop(number) if isinstance(content, Ending) else running[number]
            if flight.take(content):
                unstarted.appendleft(flight)
            yield from _ready(flights, in_order)


def _ready(flights: list[_Flight[Subject]], in_order: bool) -> Iterator[tuple[Subject, Any]]:
    for flight in list(flights):
        while flight.items:
            yield flight.subject, flight.items.popleft()
        if flight.has_ended:
            flights.remove(flight)
        elif in_order:
            return
