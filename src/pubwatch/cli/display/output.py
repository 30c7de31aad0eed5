"""All that a command prints: results on standard output; notes, warnings and progress on standard error.

Every string is printed as plain text, so whatever came from a page can be passed as it is.
`Column`, `Heading` and `Detailed`, which `print_table` takes, are in `cells`.
rich and the export formats are imported on first use, so that `pubwatch --help` is quick.
"""

import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from pubwatch.cli.display.cells import Cell, Column, Heading, plain

ERASE_LINE = "\r\x1b[K"
#: Output to a pipe is not wrapped, so that grep can find a whole title.
PIPE_WIDTH = 100_000
#: How often to log progress when standard error is not a terminal.
PROGRESS_LOG_SECONDS = 10
MAX_FAILURES_SHOWN = 3


def counted(number: int, noun: str) -> str:
    """Return a count such as "1 page" or "1,200 pages"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say(sentence: str = "") -> None:
    """Print a line on standard output."""
    _write([plain(sentence)])


def note(sentence: str) -> None:
    """Print a message on standard error, such as a summary or what to run next."""
    _erase_progress()
    print(plain(sentence), file=sys.stderr, flush=True)


def warn(sentence: str) -> None:
    note(f"warning: {sentence}")


def warn_of_failures(sentences: Iterable[str], whose: str) -> None:
    """Show the first few, and count the rest, as in "2 more links `whose` could not be followed"."""
    distinct = list(dict.fromkeys(sentences))
    for sentence in distinct[:MAX_FAILURES_SHOWN]:
        warn(sentence)
    if hidden := len(distinct[MAX_FAILURES_SHOWN:]):
        warn(f"{counted(hidden, 'more link')} {whose} could not be followed.")


def error(sentence: str) -> None:
    note(f"error: {sentence}")


def print_records(records: Iterable[Mapping[str, object]]) -> None:
    """Print JSON Lines."""
    from pubwatch.formats import json_line

    _write(map(json_line, records))


def print_document(text: str) -> None:
    """Print a file's text, which has its own line ends."""
    _erase_progress()
    sys.stdout.write(text)
    sys.stdout.flush()


def print_table(columns: Sequence[Column], rows: Iterable[Sequence[Cell] | Heading], title: str = "") -> None:
    """Print a table that fits the terminal. Without rows, nothing is printed."""
    from pubwatch.cli.display.table import lay_out

    if rows := list(rows):
        _write(lay_out(columns, rows, title, table_width() or PIPE_WIDTH))


def table_width() -> int | None:
    """Return the terminal's width, or None if results go to a pipe or a file."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows progress: in place on a terminal, and now and then in a log."""
    logged_at = time.monotonic()

    def log(text: str) -> None:
        nonlocal logged_at
        if time.monotonic() - logged_at >= PROGRESS_LOG_SECONDS:
            logged_at = time.monotonic()
            note(text)

    try:
        yield _show_progress if sys.stderr.isatty() else log
    finally:
        _erase_progress()


def _show_progress(text: str) -> None:
    from rich.cells import set_cell_size

    line = set_cell_size(plain(text), shutil.get_terminal_size().columns - 1).rstrip()
    print(ERASE_LINE + line, end="", file=sys.stderr, flush=True)


def _erase_progress() -> None:
    if sys.stderr.isatty():
        print(ERASE_LINE, end="", file=sys.stderr, flush=True)


def _write(lines: Iterable[str]) -> None:
    _erase_progress()
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()
