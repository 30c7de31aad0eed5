"""Asynchronous work, seen from ordinary code as an iterator."""

import asyncio
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")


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
            while boxed := emitted.get():
                yield boxed[0]
        finally:
            with suppress(RuntimeError):  # the loop has closed already
                loop.call_soon_threadsafe(task.cancel)
        finished.result()
