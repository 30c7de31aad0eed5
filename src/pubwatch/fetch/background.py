"""Asynchronous work, seen from ordinary code as an iterator."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, Queue, SimpleQueue
from typing import TypeVar

T = TypeVar("T")
#: Seconds between two looks at whether to stop.
HEED = 0.1

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


class Stopped(BaseException):
    """What Ctrl-C is to the main thread."""


@contextmanager
def stopped_by(event: threading.Event) -> Iterator[None]:
    """Once the event is set, a `stream` of this thread cancels its work and the block ends, with no error."""
    token = _stop.set(event)
    try:
        with suppress(Stopped):
            yield
    finally:
        _stop.reset(token)


def stream(work: Callable[[Callable[[T], None]], Awaitable[None]]) -> Generator[T, None, None]:
    """Run `work(emit)` and yield what it emits. Its exception is raised here, and closing the iterator cancels it.

    The event loop has a thread of its own. So the caller may use a database, or be inside another loop,
    and no request times out because the caller is slow.
    """
    emitted: SimpleQueue[tuple[T] | None] = SimpleQueue()

    async def run() -> None:
        await work(lambda item: emitted.put((item,)))

    loop = asyncio.new_event_loop()
    task = loop.create_task(run())

    def run_loop() -> None:
        with asyncio.Runner(loop_factory=lambda: loop):
            loop.run_until_complete(task)

    with ThreadPoolExecutor(1, "pubwatch-network") as thread:
        finished = thread.submit(run_loop)
        finished.add_done_callback(lambda _: emitted.put(None))
        try:
            while boxed := next_of(emitted):
                yield boxed[0]
        finally:
            with suppress(RuntimeError):  # the loop has closed already
                loop.call_soon_threadsafe(task.cancel)
        finished.result()


def next_of(queue: SimpleQueue[T] | Queue[T]) -> T:
    """Wait for the next item. Raises `Stopped` once the event of an enclosing `stopped_by` is set."""
    if (stop := _stop.get()) is None:
        return queue.get()
    while not stop.is_set():
        with suppress(Empty):
            return queue.get(timeout=HEED)
    raise Stopped
