"""Sketches kept on disk until a whole crawl has been read, and then given back site by site."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from pubwatch.discovery.addresses import Address
from pubwatch.discovery.records import Profile, Sketch
from pubwatch.errors import StorageError

#: A larger site is cut, in the order of its addresses, so that few folders are parted. Links across a cut are lost.
MAX_SITE_PAGES = 250_000
MAX_SITE_BYTES = 200_000_000
#: A batch takes on no further site once it is this large.
BATCH_PAGES = 5_000
BATCH_BYTES = 10_000_000
#: Nothing here outlives the run, so nothing is journalled. The key is also the order of reading, which spares a sort.
SETUP = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -8000;
    CREATE TABLE sketches (place BLOB PRIMARY KEY, sketch BLOB);
"""


class Shelf:
    """Its methods raise `StorageError` if the disk is full."""

    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self._database, self._folder = database, folder

    def add(self, sketches: Iterable[Sketch]) -> None:
        """A sketch replaces an earlier one of the same URL. If `sketches` raises, those that came before are kept."""
        with _explained(self._folder, sqlite3.OperationalError):
            self._database.executemany("INSERT OR REPLACE INTO sketches VALUES (?, ?)", map(_row_of, sketches))

    def batches(self) -> Iterator[list[Sketch]]:
        """Whole sites, in the order of their addresses."""
        batch: list[Sketch] = []
        site, size, site_pages, site_size = None, 0, 0, 0
        with _explained(self._folder, sqlite3.OperationalError):
            for (row,) in self._database.execute("SELECT sketch FROM sketches ORDER BY place"):
                sketch = _sketch_of(row)
                if sketch.address.site != site or site_pages >= MAX_SITE_PAGES or site_size >= MAX_SITE_BYTES:
                    if sketch.address.site == site or len(batch) >= BATCH_PAGES or size >= BATCH_BYTES:
                        yield batch
                        batch, size = [], 0
                    site, site_pages, site_size = sketch.address.site, 0, 0
                batch.append(sketch)
                size, site_pages, site_size = size + len(row), site_pages + 1, site_size + len(row)
        if batch:
            yield batch


@contextmanager
def opened_shelf(folder: Path | None = None) -> Iterator[Shelf]:
    """An empty shelf in `folder`, or among the system's temporary files. It is deleted afterwards."""
    folder = folder or Path(gettempdir())
    with ExitStack() as stack:
        with _explained(folder, OSError, sqlite3.OperationalError):
            own = stack.enter_context(TemporaryDirectory(prefix="pubwatch-", dir=folder))
            database = stack.enter_context(closing(sqlite3.connect(Path(own, "shelf.sqlite3"))))
            database.executescript(SETUP)
        yield Shelf(database, folder)


@contextmanager
def _explained(folder: Path, *problems: type[Exception]) -> Iterator[None]:
    try:
        yield
    except problems as problem:
        cause = getattr(problem, "strerror", None) or problem
        raise StorageError(
            f"The crawl's pages cannot be kept in {folder} ({cause}): make room there, or set TMPDIR to another folder."
        ) from None


def _row_of(sketch: Sketch) -> tuple[bytes, bytes]:
    url, address, *rest, profile = sketch
    place = "\0".join((*address, url)).encode(errors="surrogatepass")
    return place, marshal.dumps((url, tuple(address), rest, tuple(profile)))


def _sketch_of(row: bytes) -> Sketch:
    url, address, rest, profile = marshal.loads(row)
    return Sketch._make((url, Address._make(address), *rest, Profile._make(profile)))
