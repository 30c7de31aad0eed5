"""Sketches kept on disk until a whole crawl has been read, and then given back site by site."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from pubwatch.discovery.homepages.addresses import Address
from pubwatch.discovery.homepages.records import Profile, Sketch
from pubwatch.errors import InputError, StorageError

#: A sketch as it travels and is kept: what it is sorted by, and itself.
Row = tuple[bytes, bytes]

#: A larger site is cut, in the order of its addresses, so that few folders are parted. Links across a cut are lost.
MAX_SITE_PAGES = 100_000
MAX_SITE_BYTES = 60_000_000
#: A batch takes on no further site once it is this large.
BATCH_PAGES = 5_000
BATCH_BYTES = 10_000_000
NAME = "shelf.sqlite3"
#: The key is also the order of reading, which spares a sort. A file has `pages` once it has been read to its end.
SETUP = """
    PRAGMA cache_size = -32000;
    CREATE TABLE IF NOT EXISTS sketches (place BLOB, file INTEGER, sketch BLOB, PRIMARY KEY (place, file));
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, place BLOB UNIQUE, version TEXT, pages INTEGER);
    CREATE TABLE IF NOT EXISTS method (digest TEXT);
"""
TEMPORARY = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
LASTING = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"


class Shelf:
    """Its methods raise `StorageError` if the disk is full."""

    def __init__(self, database: sqlite3.Connection, folder: Path, advice: str) -> None:
        self._database, self._folder, self._advice = database, folder, advice
        #: The files that count, each with its place in the input. 0 is for sketches of no file.
        self._ranks = {0: 0}

    def enter(self, files: Sequence[tuple[str, str]]) -> list[tuple[int, int | None]]:
        """For each place and version: its number, and its pages if it need not be read. Other files stop counting."""
        entered, stale, sql = [], [], self._database.execute
        with self._explained():
            for name, version in files:
                place = name.encode(errors="surrogatepass")
                kept = sql("SELECT id, version, pages FROM files WHERE place = ?", [place]).fetchone()
                if not kept:
                    kept = sql("INSERT INTO files VALUES (NULL, ?, ?, NULL)", [place, version]).lastrowid, version, None
                elif not version or kept[1] != version or kept[2] is None:
                    sql("UPDATE files SET version = ?, pages = NULL WHERE id = ?", [version, kept[0]])
                    stale.append(kept := (kept[0], version, None))
                entered.append((kept[0], kept[2]))
            if stale:
                sql("DELETE FROM sketches WHERE file IN (SELECT id FROM files WHERE pages IS NULL)")
            self._database.commit()
        self._ranks = {number: rank for rank, (number, _) in enumerate(entered)}
        return entered

    def add(self, rows: Iterable[Row], file: int = 0) -> None:
        """A row replaces an earlier one of the same URL and file. If `rows` raises, those that came before are kept."""
        with self._explained():
            self._database.executemany(f"INSERT OR REPLACE INTO sketches VALUES (?, {file:d}, ?)", rows)

    def finish(self, file: int, pages: int) -> None:
        with self._explained():
            self._database.execute("UPDATE files SET pages = ? WHERE id = ?", [pages, file])
            self._database.commit()

    def batches(self) -> Iterator[list[bytes]]:
        """Whole sites, in the order of their addresses. `sketch_in` unpacks a page."""
        batch: list[bytes] = []
        last, size, site_pages, site_size = None, 0, 0, 0
        with self._explained():
            for place, packed in self._latest():
                site = place.partition(b"\0")[0]
                if site != last or site_pages >= MAX_SITE_PAGES or site_size >= MAX_SITE_BYTES:
                    if site == last or len(batch) >= BATCH_PAGES or size >= BATCH_BYTES:
                        yield batch
                        batch, size = [], 0
                    last, site_pages, site_size = site, 0, 0
                batch.append(packed)
                size, site_pages, site_size = size + len(packed), site_pages + 1, site_size + len(packed)
        if batch:
            yield batch

    def _latest(self) -> Iterator[Row]:
        rows = self._database.execute("SELECT place, file, sketch FROM sketches ORDER BY place")
        for place, captures in groupby((row for row in rows if row[1] in self._ranks), itemgetter(0)):
            yield place, max(captures, key=lambda row: self._ranks[row[1]])[2]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with _explained(self._folder, self._advice, sqlite3.DatabaseError):
            yield


@contextmanager
def opened_shelf(folder: Path | None = None) -> Iterator[Shelf]:
    """An empty shelf in `folder`, or among the system's temporary files. It is deleted afterwards."""
    folder, advice = folder or Path(gettempdir()), "make room there, or set TMPDIR to another folder"
    with ExitStack() as stack:
        with _explained(folder, advice, OSError, sqlite3.DatabaseError):
            own = stack.enter_context(TemporaryDirectory(prefix="pubwatch-", dir=folder))
            database = stack.enter_context(closing(sqlite3.connect(Path(own, NAME))))
            database.executescript(TEMPORARY + SETUP)
        yield Shelf(database, folder, advice)


@contextmanager
def lasting_shelf(folder: Path, digest: str) -> Iterator[Shelf]:
    """The shelf that `folder` keeps from run to run, for one run at a time. `digest` is of what made it."""
    advice = "give --work a folder that has room, and that no other run is using"
    with ExitStack() as stack:
        with _explained(folder, advice, OSError, sqlite3.DatabaseError):
            folder.mkdir(parents=True, exist_ok=True)
            database = stack.enter_context(closing(sqlite3.connect(folder / NAME, timeout=0)))
            database.executescript(LASTING + SETUP)
            if not database.execute("SELECT 1 FROM files WHERE pages IS NOT NULL").fetchone():
                database.execute("INSERT OR REPLACE INTO method (rowid, digest) VALUES (1, ?)", [digest])
            if database.execute("SELECT digest FROM method").fetchone() != (digest,):
                raise InputError(
                    f"{folder} holds work done with other options, models or version of pubwatch: "
                    "give --work another folder, or delete this one."
                )
        yield Shelf(database, folder, advice)


def row_of(sketch: Sketch) -> Row:
    url, address, *rest, profile = sketch
    place = "\0".join((*address, url)).encode(errors="surrogatepass")
    return place, marshal.dumps((url, tuple(address), rest, tuple(profile)))


def sketch_in(packed: bytes) -> Sketch:
    url, address, rest, profile = marshal.loads(packed)
    return Sketch._make((url, Address._make(address), *rest, Profile._make(profile)))


@contextmanager
def _explained(folder: Path, advice: str, *problems: type[Exception]) -> Iterator[None]:
    try:
        yield
    except problems as problem:
        cause = getattr(problem, "strerror", None) or problem
        raise StorageError(f"The crawl's pages cannot be kept in {folder} ({cause}): {advice}.") from None
