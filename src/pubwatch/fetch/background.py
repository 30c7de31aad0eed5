"""Run asynchronous code in a background thread and iterate over its results."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, SimpleQueue
from typing import TypeVar

T = TypeVar("T")
#: How often a waiting thread checks whether it should stop.
POLL_SECONDS = 0.1

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


class Stopped(BaseException):
    """Raised in a background thread to cancel it, as KeyboardInterrupt cancels the main thread."""


@contextmanager
def stopped_by(event: threading.Event) -> Iterator[None]:
    """Cancel this thread's `stream` and leave the block without an error once the event is set."""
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
            while boxed := _wait_for_item(emitted):
                yield boxed[0]
        finally:
            with suppress(RuntimeError):  # the loop has closed already
                loop.call_soon_threadsafe(task.cancel)
        finished.result()


def raise_if_stopped() -> None:
    """Raise `Stopped` if the event of an enclosing `stopped_by` is set."""
    if (stop := _stop.get()) and stop.is_set():
        raise Stopped


def _wait_for_item(queue: SimpleQueue[T]) -> T:
    while True:
        raise_if_stopped()
        with suppress(Empty):
            return queue.get(timeout=POLL_SECONDS)
