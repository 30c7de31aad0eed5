"""The process that converts documents. It answers requests on its standard input until that is closed."""

import contextlib
import faulthandler
import json
import signal
import sys

from pubwatch.errors import InputError
from pubwatch.page import limits
from pubwatch.page.conversion.structure import write_paragraphs


def convert_here(file_format: str, body: bytes) -> str:
    """Return a document's HTML. The message of an `InputError` is a sentence without its subject."""
    if file_format == "pdf":
        from pubwatch.page.pdf.reader import read_pdf

        return write_paragraphs(read_pdf(body))
    from pubwatch.page.docx import read_docx

    return write_paragraphs(read_docx(body))


def answer(file_format: str, body: bytes) -> tuple[str, str]:
    try:
        html = convert_here(file_format, body)
        limits.check_size("", len(html))
    except limits.LimitError as error:
        return "limit", error.excess
    except MemoryError:
        return "limit", f"needs more than {limits.MAX_DOCUMENT_MEMORY // 1_000_000:,} MB of memory"
    except InputError as error:
        return "unreadable", str(error)
    return "html", html


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    with contextlib.suppress(ImportError, ValueError, OSError):  # Windows has no such limits, and macOS refuses one
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_DOCUMENT_MEMORY, limits.MAX_DOCUMENT_MEMORY))
    while request := sys.stdin.buffer.readline():
        file_format, size = request.decode().split()
        body = sys.stdin.buffer.read(int(size))
        # This ends a conversion that hangs even if the parent has been killed.
        faulthandler.dump_traceback_later(2 * limits.MAX_DOCUMENT_SECONDS, exit=True)
        print(json.dumps(answer(file_format, body)), flush=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
