"""An invented department, served on loopback: the site that `pubwatch demo` watches."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAGES = Path(__file__).parent / "department"
#: The pages that `edit` replaces.
EDITS = Path(__file__).parent / "edits"
#: The pages that `edit_again` replaces.
LATER_EDITS = Path(__file__).parent / "later"
RESEARCHERS = {"Amara Okonjo": "okonjo/", "Nils Lindqvist": "lindqvist/", "Inês Ferreira": "ferreira/"}


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """Copy the department into `folder`, serve it from there, and yield its URL."""
    _copy(PAGES, folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def edit(folder: Path) -> None:
    """Okonjo adds a paper and a talk. Lindqvist redesigns his list, reverses it and mends a typo."""
    _copy(EDITS, folder)


def edit_again(folder: Path) -> None:
    """Ferreira's working paper is published, and she begins another. Lindqvist adds two papers."""
    _copy(LATER_EDITS, folder)


def _copy(source: Path, folder: Path) -> None:
    for page in source.rglob("*.html"):
        target = folder / page.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(page, target)


class _Handler(SimpleHTTPRequestHandler):
    def send_header(self, keyword: str, value: str) -> None:
        if keyword != "Last-Modified":  # it has whole seconds, so it could hide an edit in the same second
            super().send_header(keyword, value)

    def log_message(self, format: str, *args: object) -> None:
        pass
