"""Runs conversions in separate processes, so that a file that hangs or crashes a reader costs only that file.

A process is kept for the next file. Each thread that converts at the same time has its own.
"""

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from collections import deque

from pubwatch.errors import InputError, WorkerError
from pubwatch.page import limits

COMMAND = (sys.executable, "-P", "-m", "pubwatch.page.conversion.worker")
MAX_IDLE_PROCESSES = 2


class Converter:
    """One process. A request is a line with a format and a size, then the file. A reply is a line of JSON."""

    def __init__(self) -> None:
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        try:
            self.process = subprocess.Popen(
                COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
            )
        except OSError as error:
            raise WorkerError(f"The process that reads PDF and Word files cannot start: {error}.") from error

    def ask(self, file_format: str, body: bytes) -> tuple[str, str]:
        """Return "html" and the document, or "limit" or "unreadable" and the end of a sentence that says why."""
        requests, replies = self.process.stdin, self.process.stdout
        assert requests is not None
        assert replies is not None
        deadline = time.monotonic() + limits.MAX_DOCUMENT_SECONDS
        timer = threading.Timer(limits.MAX_DOCUMENT_SECONDS, self.process.kill)
        timer.daemon = True
        timer.start()
        try:
            requests.write(f"{file_format} {len(body)}\n".encode() + body)
            requests.flush()
            outcome, text = json.loads(replies.readline())
        except (OSError, ValueError):
            self.close()
            if time.monotonic() >= deadline:
                return "limit", f"takes more than {limits.MAX_DOCUMENT_SECONDS} seconds to read"
            return "unreadable", "crashed the reader: it is damaged or needs too much memory"
        finally:
            timer.cancel()
        return outcome, text

    def close(self) -> None:
        self.process.kill()
        with contextlib.suppress(OSError):  # a request that was cut short cannot be flushed
            self.process.__exit__(None, None, None)
        self.process.wait()


_idle: deque[Converter] = deque()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def convert(file_format: str, body: bytes, name: str) -> str:
    """Return the HTML for a PDF or Word file, or raise an `InputError` that calls it `name`."""
    converter = _take_idle() or Converter()
    try:
        outcome, text = converter.ask(file_format, body)
    except BaseException:
        converter.close()
        raise
    if outcome != "limit" and converter.process.poll() is None and len(_idle) < MAX_IDLE_PROCESSES:
        _idle.append(converter)
    else:
        converter.close()
    if outcome == "limit":
        raise limits.LimitError(name, text)
    if outcome == "unreadable":
        raise InputError(f"{name} {text}.")
    return text


@atexit.register
def close_idle() -> None:
    while converter := _take_idle():
        converter.close()


def _take_idle() -> Converter | None:
    with contextlib.suppress(IndexError):
        while (converter := _idle.pop()).process.poll() is not None:
            converter.close()
        return converter
    return None
