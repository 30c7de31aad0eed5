"""The worker, which runs the tasks that it is sent and reports their results."""

import asyncio
import inspect
import pickle
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from pubwatch.engine.tasks import AsyncTask, GeneratorTask, TaskReport, TaskStatus


class LoopWorker:
    """A worker for I/O-bound tasks, which share one event loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop, report: Callable[[TaskReport], object]) -> None:
        self._loop, self._report = loop, report
        self._running: set[object] = set()  # the loop keeps only weak references

    def start(self, number: int, task: AsyncTask) -> None:
        running = asyncio.run_coroutine_threadsafe(self._run(number, task), self._loop)
        self._running.add(running)
        running.add_done_callback(self._running.discard)

    async def _run(self, number: int, task: AsyncTask) -> None:
        def emit(item: Any) -> None:
            self._report(TaskReport(number, item))

        try:
            await task(emit)
        except Exception as error:
            emit(error)
        else:
            emit(TaskStatus.DONE)


@contextmanager
def open_loop_worker(report: Callable[[TaskReport], object]) -> Iterator[LoopWorker]:
    """Run an event loop in its own thread. Its tasks are cancelled when the block ends."""
    loop, ended = asyncio.new_event_loop(), asyncio.Event()

    def run_loop() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(ended.wait())

    thread = threading.Thread(target=run_loop, name="pubwatch-network", daemon=True)
    thread.start()
    try:
        yield LoopWorker(loop, report)
    finally:
        loop.call_soon_threadsafe(ended.set)
        thread.join()


def serve(orders: Iterable[bytes], send: Callable[[bytes], None]) -> None:
    """Run each order, which is a pickled task with its number, until there are no more."""
    ended = threading.Event()

    def report(message: TaskReport) -> None:
        if not ended.is_set():
            send(_pickle_report(message))

    def compute(number: int, task: GeneratorTask) -> None:
        try:
            for item in task():
                if ended.is_set():
                    return
                sender.submit(report, TaskReport(number, item)).result()
            last: object = TaskStatus.DONE
        except Exception as error:
            last = error
        sender.submit(report, TaskReport(number, last))

    # The loop never waits for the coordinator, or requests would time out while that is busy.
    with (
        ThreadPoolExecutor(1, "pubwatch-sending") as sender,
        ThreadPoolExecutor(1, "pubwatch-computing") as computer,
        open_loop_worker(lambda message: sender.submit(report, message)) as loop,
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


def _pickle_report(report: TaskReport) -> bytes:
    """Pickle a report. If that fails, send the error instead, or the coordinator would wait forever."""
    try:
        if isinstance(error := report.content, Exception):
            error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
        return pickle.dumps(report)
    except Exception:
        return pickle.dumps(TaskReport(report.number, RuntimeError(traceback.format_exc())))
