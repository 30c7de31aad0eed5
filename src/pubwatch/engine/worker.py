"""A worker's side: it runs the tasks that it is sent, and reports what they give."""

import asyncio
import inspect
import pickle
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from pubwatch.engine.tasks import Computing, Ending, Report, Waiting


class Loop:
    """A worker for tasks that wait. They share one event loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop, report: Callable[[Report], object]) -> None:
        self._loop, self._report = loop, report
        self._running: set[object] = set()  # the loop keeps only weak references

    def start(self, number: int, task: Waiting) -> None:
        running = asyncio.run_coroutine_threadsafe(self._run(number, task), self._loop)
        self._running.add(running)
        running.add_done_callback(self._running.discard)

    async def _run(self, number: int, task: Waiting) -> None:
        def emit(item: Any) -> None:
            self._report(Report(number, item))

        try:
            await task(emit)
        except Exception as problem:
            emit(problem)
        else:
            emit(Ending.DONE)


@contextmanager
def looping(report: Callable[[Report], object]) -> Iterator[Loop]:
    """The loop has a thread of its own. Its tasks are cancelled when the block ends."""
    loop, ended = asyncio.new_event_loop(), asyncio.Event()

    def run_loop() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(ended.wait())

    thread = threading.Thread(target=run_loop, name="pubwatch-network", daemon=True)
    thread.start()
    try:
        yield Loop(loop, report)
    finally:
        loop.call_soon_threadsafe(ended.set)
        thread.join()


def serve(orders: Iterable[bytes], send: Callable[[bytes], None]) -> None:
    """Run each order, which is a number and a task, until there are no more."""
    ended = threading.Event()

    def report(said: Report) -> None:
        if not ended.is_set():
            send(_packed(said))

    def compute(number: int, task: Computing) -> None:
        try:
            for item in task():
                if ended.is_set():
                    return
                sender.submit(report, Report(number, item)).result()
            last: object = Ending.DONE
        except Exception as problem:
            last = problem
        sender.submit(report, Report(number, last))

    # The loop never waits for the coordinator, or requests would time out while that is busy.
    with (
        ThreadPoolExecutor(1, "pubwatch-sending") as sender,
        ThreadPoolExecutor(1, "pubwatch-computing") as computer,
        looping(lambda said: sender.submit(report, said)) as loop,
    ):
        try:
            for number, task in map(pickle.loads, orders):
                if inspect.iscoroutinefunction(task):
                    loop.start(number, task)
                else:
                    computer.submit(compute, number, task)
                del task
        finally:
            ended.set()


def _packed(report: Report) -> bytes:
    """What cannot be sent is reported as a bug, or the coordinator would wait for ever."""
    try:
        if isinstance(problem := report.content, Exception):
            problem.add_note("In a worker:\n" + "".join(traceback.format_tb(problem.__traceback__)))
        return pickle.dumps(report)
    except Exception:
        return pickle.dumps(Report(report.number, RuntimeError(traceback.format_exc())))
