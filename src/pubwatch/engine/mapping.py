"""Run CPU-bound tasks, one per worker at a time, and retry each once if its worker dies."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pubwatch.engine.pool import Engine
from pubwatch.engine.tasks import GeneratorTask, TaskStatus

Subject = TypeVar("Subject")
#: Finished results may wait for slower earlier ones, so more tasks are in flight than there are workers.
TASKS_PER_WORKER = 3
#: No further task is taken while those in flight are this large.
MAX_BYTES_IN_FLIGHT = 150_000_000


@dataclass(slots=True, eq=False)
class _Run(Generic[Subject]):
    subject: Subject
    items: deque[Any] = field(default_factory=deque)
    #: The number of items received, and how many of them a retry will send again and must be skipped.
    received: int = 0
    repeats: int = 0
    has_died: bool = False
    has_ended: bool = False

    def take(self, content: Any) -> bool:
        """Record an item or an ending. Return whether to retry the task."""
        if content is TaskStatus.DIED and not self.has_died:
            self.has_died, self.repeats = True, self.received
            return True
        self.has_ended = isinstance(content, TaskStatus)
        if self.repeats and not self.has_ended:
            self.repeats -= 1
        else:
            self.received += 1
            self.items.append(content)
        return False


def map_tasks(
    engine: Engine,
    subjects: Iterable[Subject],
    task_for: Callable[[Subject], GeneratorTask],
    *,
    in_order: bool = False,
    size_of: Callable[[Subject], int] = lambda subject: 0,
) -> Iterator[tuple[Subject, Any]]:
    """Run a task for each subject. Yield the subject with each item, and last with the task's status.

    The status is `DIED` only if the retry died too. A task must give the same items on every run; none is yielded
    twice.
    """
    if engine.is_in_process:
        for subject in subjects:
            yield from ((subject, item) for item in task_for(subject)())
            yield subject, TaskStatus.DONE
        return
    coming = map(_Run, subjects)
    runs: list[_Run[Subject]] = []
    running: dict[int, _Run[Subject]] = {}
    unstarted: deque[_Run[Subject]] = deque()

    def may_take_more() -> bool:
        size = sum(size_of(each.subject) for each in runs)
        return len(runs) <= TASKS_PER_WORKER * engine.size and size < MAX_BYTES_IN_FLIGHT

    while True:
        while not unstarted or engine.has_room(1):
            if unstarted:
                running[engine.start(task_for(unstarted[0].subject), alone=True)] = unstarted[0]
                unstarted.popleft()
            elif may_take_more() and (run := next(coming, None)):
                runs.append(run)
                unstarted.append(run)
            else:
                break
        if not runs:
            return
        if report := engine.receive():
            number, content = report
            run = running.pop(number) if isinstance(content, TaskStatus) else running[number]
            if run.take(content):
                unstarted.appendleft(run)
            yield from _ready(runs, in_order)


def _ready(runs: list[_Run[Subject]], in_order: bool) -> Iterator[tuple[Subject, Any]]:
    for run in list(runs):
        while run.items:
            yield run.subject, run.items.popleft()
        if run.has_ended:
            runs.remove(run)
        elif in_order:
            return
