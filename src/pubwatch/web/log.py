"""Log the web app's errors to standard error."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from pubwatch.settings import Settings

LOGGERS = ("django", "waitress", "pubwatch")
#: Matches the secrets in links, but not a paper's id, which is shorter.
SECRET = re.compile(r"[\w-]{38,}", re.ASCII)
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@contextmanager
def log_errors(settings: Settings) -> Iterator[None]:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings))
    handler.addFilter(_should_log)
    for name in LOGGERS:
        logging.getLogger(name).addHandler(handler)
    try:
        yield
    finally:
        for name in LOGGERS:
            logging.getLogger(name).removeHandler(handler)


def _should_log(record: logging.LogRecord) -> bool:
    """Skip records about bad requests, since anybody could fill the log with them."""
    if record.name.startswith("pubwatch"):
        return True
    return record.levelno >= logging.ERROR and not record.name.startswith("django.security")


class _Formatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._zone = settings.time_zone

    def format(self, record: logging.LogRecord) -> str:
        text = SECRET.sub("***", CONTROL.sub("", super().format(record)))
        return f"{datetime.now(self._zone):%Y-%m-%d %H:%M:%S} {record.levelname.lower()}: {text}"
