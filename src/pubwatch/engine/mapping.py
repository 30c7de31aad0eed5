"""Run CPU-bound tasks, one per worker at a time, and retry each once if its worker dies."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import Any, Generic, TypeVar
from uuid import uuid4

from pubwatch.engine.executor import Engine
from pubwatch.engine.steps import GeneratorTask, take_step

Subject = TypeVar("Subject")
#: Finished results may wait for slower earlier ones, so more tasks are in flight than there are workers.
TASKS_PER_WORKER = 3
#: No further task is taken while those in flight are this large.
MAX_BYTES_IN_FLIGHT = 150_000_000


class TaskStatus(Enum):
    DONE = auto()
    #: Its worker died twice.
    DIED = auto()


@dataclass(slots=True, eq=False)
class _Run(Generic[Subject]):
    subject: Subject
    name: str = field(default_factory=lambda: uuid4().hex)
    items: deque[Any] = field(default_factory=deque)
    received: int = 0
    has_died: bool = False
    status: TaskStatus | None = None

    def take(self, step: Future[tuple[list[Any], bool]]) -> None:
        try:
            items, is_last = step.result()
        except BrokenExecutor:
            self.status, self.has_died = TaskStatus.DIED if self.has_died else None, True
        else:
            self.items += items
            self.received += len(items)
            self.status = TaskStatus.DONE if is_last else None


def map_tasks(
    engine: Engine,
    subjects: Iterable[Subject],
    task_for: Callable[[Subject], GeneratorTask],
    *,
    in_order: bool = False,
    size_of: Callable[[Subject], int] = lambda subject: 0,
) -> Iterator[tuple[Subject, Any]]:
    """Run a task for each subject. Yield the subject with each item, once, and last with the task's status."""
    if engine.is_in_process:
        for subject in subjects:
            yield from ((subject, item) for item in task_for(subject)())
            yield subject, TaskStatus.DONE
        return
    coming = map(_Run, subjects)
    runs: list[_Run[Subject]] = []
    running: dict[Future[Any], _Run[Subject]] = {}

    def start_step(run: _Run[Subject], after: Future[Any] | None = None) -> None:
        running[engine.start(partial(take_step, task_for(run.subject), run.name, run.received), after)] = run

    def has_room() -> bool:
        is_small = sum(size_of(each.subject) for each in runs) < MAX_BYTES_IN_FLIGHT
        return len(running) < engine.size and len(runs) <= TASKS_PER_WORKER * engine.size and is_small

    while True:
        while has_room() and (run := next(coming, None)):
            runs.append(run)
            start_step(run)
        if not runs:
            return
        yield from _take_ready(runs, in_order)
        for step in engine.wait(running):
            (run := running.pop(step)).take(step)
            if not run.status:
                start_step(run, step)


def _take_ready(runs: list[_Run[Subject]], in_order: bool) -> Iterator[tuple[Subject, Any]]:
    for run in list(runs):
        while run.items:
            yield run.subject, run.items.popleft()
        if run.status:
            runs.remove(run)
            yield run.subject, run.status
        elif in_order:
            return
