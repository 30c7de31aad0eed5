"""The entry point. It turns errors into a message and an exit code, not a traceback."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from pubwatch.cli.commands.index import overview
from pubwatch.cli.display import output
from pubwatch.errors import PubwatchError

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141


def main(args: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    # The models' matrices are small, and idle BLAS threads burn CPU. This must be set before numpy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # collect less often: parsing makes many objects but few cycles
    atexit.register(gc.freeze)  # skips the collections at exit, a tenth of a short command's time
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        args = sys.argv[1:] if args is None else args
        if not args or args[0] in ("--help", "-h"):
            output.print_document(overview())
            return 0
        from pubwatch.cli.app import run  # here, so that Ctrl-C is caught while it loads

        return run(args)
    except PubwatchError as error:
        output.error(str(error))
        return FAILED
    except KeyboardInterrupt:
        output.note("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        output.error(f"{error.strerror or error}{place}.")
        _discard_output()
        return FAILED


def _discard_output() -> None:
    """Python flushes standard output as it exits, and would complain of the same failure again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
