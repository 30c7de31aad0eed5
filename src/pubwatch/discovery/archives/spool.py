"""Keep sketches on disk until the whole crawl has been read, then return them site by site.

For a scan of the crawl, the spool also keeps the index of its captures and the result of each site.
"""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from pubwatch.discovery.homepages.addresses import PageAddress
from pubwatch.discovery.homepages.records import Profile, Sketch
from pubwatch.errors import InputError, StorageError
from pubwatch.warc.index import IndexEntry, index_key

#: A serialised sketch: its sort key and its bytes.
SketchRow = tuple[bytes, bytes]

#: Larger sites are split in address order, which keeps most folders whole. Links across a split are lost.
MAX_SITE_PAGES = 100_000
MAX_SITE_BYTES = 60_000_000
#: No further site is added to a batch of this size.
BATCH_PAGES = 5_000
BATCH_BYTES = 10_000_000
#: The limits on what is sent with a site before it is asked for: in all, and for one capture.
MAX_FOLDER_ENTRIES, MAX_FOLDER_BYTES, MAX_UNASKED_BYTES = 5_000, 10_000_000, 300_000
FILE_NAME = "shelf.sqlite3"
#: Sketches are read in key order, so no sort is needed. `pages` is NULL until a file has been read to its end.
SETUP = """
    PRAGMA cache_size = -32000;
    CREATE TABLE IF NOT EXISTS sketches (place BLOB, file INTEGER, sketch BLOB, PRIMARY KEY (place, file));
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, place BLOB UNIQUE, version TEXT, pages INTEGER);
    CREATE TABLE IF NOT EXISTS captures (place BLOB, file INTEGER, size INTEGER, entry BLOB);
    CREATE INDEX IF NOT EXISTS captures_by_place ON captures (place, file, size);
    CREATE TABLE IF NOT EXISTS scans (digest TEXT PRIMARY KEY, result BLOB);
    CREATE TABLE IF NOT EXISTS method (digest TEXT);
"""
TEMPORARY = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
PERSISTENT = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"


class Spool:
    """An SQLite store of sketches. Its methods raise `StorageError` if the disk is full."""

    def __init__(self, database: sqlite3.Connection, folder: Path, advice: str) -> None:
        self._database, self._folder, self._advice = database, folder, advice
        #: The position of each registered file in the input, by id. Id 0 is for sketches that come from no file.
        self._ranks = {0: 0}

    def register(self, files: Sequence[tuple[str, str]]) -> list[tuple[int, int | None]]:
        """Register the input files by location and version, and ignore the sketches of all other files from now on.

        Return each file's id and its number of pages, which is None if the file has to be read.
        """
        registered, stale, sql = [], [], self._database.execute
        with self._storage_errors():
            for name, version in files:
                key = name.encode(errors="surrogatepass")
                stored = sql("SELECT id, version, pages FROM files WHERE place = ?", [key]).fetchone()
                if not stored:
                    stored = sql("INSERT INTO files VALUES (NULL, ?, ?, NULL)", [key, version]).lastrowid, version, None
                elif not version or stored[1] != version or stored[2] is None:
                    sql("UPDATE files SET version = ?, pages = NULL WHERE id = ?", [version, stored[0]])
                    stale.append(stored := (stored[0], version, None))
                registered.append((stored[0], stored[2]))
            if stale:
                sql("DELETE FROM sketches WHERE file IN (SELECT id FROM files WHERE pages IS NULL)")
                sql("DELETE FROM captures WHERE file IN (SELECT id FROM files WHERE pages IS NULL)")
            self._database.commit()
        self._ranks = {number: rank for rank, (number, _) in enumerate(registered)}
        return registered

    def add(self, rows: Iterable[SketchRow], file: int = 0) -> None:
        """Store rows, replacing any with the same URL and file. If `rows` raises, the earlier rows are kept."""
        with self._storage_errors():
            self._database.executemany(f"INSERT OR REPLACE INTO sketches VALUES (?, {file:d}, ?)", rows)

    def add_entries(self, entries: Iterable[IndexEntry], file: int) -> None:
        packed = ((index_key(entry.url), marshal.dumps(tuple(entry))) for entry in entries)
        with self._storage_errors():
            rows = ((key, file, len(entry), entry) for key, entry in packed)
            self._database.executemany("INSERT INTO captures VALUES (?, ?, ?, ?)", rows)

    def find_entries(self, key: bytes) -> list[IndexEntry]:
        """Return the entries with this key in the order of the crawl, without those that a later one replaces."""
        with self._storage_errors():
            rows = self._database.execute("SELECT file, rowid FROM captures WHERE place = ?", [key])
            latest: dict[tuple[str, bool], IndexEntry] = {}
            for _, row in sorted((self._ranks[file], row) for file, row in rows if file in self._ranks):
                [packed] = self._database.execute("SELECT entry FROM captures WHERE rowid = ?", [row]).fetchone()
                entry = IndexEntry._make(marshal.loads(packed))
                latest.pop((entry.url, bool(entry.redirect)), None)
                latest[entry.url, bool(entry.redirect)] = entry
        return list(latest.values())

    def find_keys(self, folder: bytes) -> list[bytes]:
        """Return the keys in a folder, as far as its entries are few and small."""
        query = "SELECT place, max(size) FROM captures WHERE place >= ? AND place < ? GROUP BY place LIMIT ?"
        keys, total = [], 0
        with self._storage_errors():
            for key, size in self._database.execute(query, [folder, folder + b"\xff", MAX_FOLDER_ENTRIES]):
                if size <= MAX_UNASKED_BYTES and (total := total + size) <= MAX_FOLDER_BYTES:
                    keys.append(key)
        return keys

    def page_urls(self) -> Iterator[str]:
        """Yield the URL of every page, sorted by address."""
        with self._storage_errors():
            yield from (key.rpartition(b"\0")[2].decode(errors="surrogatepass") for key, _ in self._latest())

    def save_scan(self, digest: str, result: bytes) -> None:
        with self._storage_errors():
            self._database.execute("INSERT OR REPLACE INTO scans VALUES (?, ?)", [digest, result])
            self._database.commit()

    def find_scan(self, digest: str) -> bytes | None:
        with self._storage_errors():
            row = self._database.execute("SELECT result FROM scans WHERE digest = ?", [digest]).fetchone()
        return row[0] if row else None

    def finish(self, file: int, pages: int) -> None:
        """Record that a file has been read to its end."""
        with self._storage_errors():
            self._database.execute("UPDATE files SET pages = ? WHERE id = ?", [pages, file])
            self._database.commit()

    def batches(self) -> Iterator[list[bytes]]:
        """Yield batches of whole sites, sorted by address. Use `unpack_sketch` to unpack each sketch."""
        batch: list[bytes] = []
        last, size, site_pages, site_size = None, 0, 0, 0
        with self._storage_errors():
            for key, packed in self._latest():
                site = key.partition(b"\0")[0]
                if site != last or site_pages >= MAX_SITE_PAGES or site_size >= MAX_SITE_BYTES:
                    if site == last or len(batch) >= BATCH_PAGES or size >= BATCH_BYTES:
                        yield batch
                        batch, size = [], 0
                    last, site_pages, site_size = site, 0, 0
                batch.append(packed)
                size, site_pages, site_size = size + len(packed), site_pages + 1, site_size + len(packed)
        if batch:
            yield batch

    def _latest(self) -> Iterator[SketchRow]:
        rows = self._database.execute("SELECT place, file, sketch FROM sketches ORDER BY place")
        for key, captures in groupby((row for row in rows if row[1] in self._ranks), itemgetter(0)):
            yield key, max(captures, key=lambda row: self._ranks[row[1]])[2]

    @contextmanager
    def _storage_errors(self) -> Iterator[None]:
        with _storage_errors(self._folder, self._advice, sqlite3.DatabaseError):
            yield


@contextmanager
def open_temporary_spool(folder: Path | None = None) -> Iterator[Spool]:
    """Open an empty spool in `folder` or the system's temporary folder, and delete it afterwards."""
    folder, advice = folder or Path(gettempdir()), "make room there, or set TMPDIR to another folder"
    with ExitStack() as stack:
        with _storage_errors(folder, advice, OSError, sqlite3.DatabaseError):
            temporary = stack.enter_context(TemporaryDirectory(prefix="pubwatch-", dir=folder))
            database = stack.enter_context(closing(sqlite3.connect(Path(temporary, FILE_NAME))))
            database.executescript(TEMPORARY + SETUP)
        yield Spool(database, folder, advice)


@contextmanager
def open_persistent_spool(folder: Path, digest: str) -> Iterator[Spool]:
    """Open and lock the spool that `folder` keeps between runs. `digest` must match that of the earlier runs."""
    advice = "give --work a folder that has room, and that no other run is using"
    with ExitStack() as stack:
        with _storage_errors(folder, advice, OSError, sqlite3.DatabaseError):
            folder.mkdir(parents=True, exist_ok=True)
            database = stack.enter_context(closing(sqlite3.connect(folder / FILE_NAME, timeout=0)))
            database.executescript(PERSISTENT + SETUP)
            if not database.execute("SELECT 1 FROM files WHERE pages IS NOT NULL").fetchone():
                database.execute("INSERT OR REPLACE INTO method (rowid, digest) VALUES (1, ?)", [digest])
            if database.execute("SELECT digest FROM method").fetchone() != (digest,):
                raise InputError(
                    f"{folder} holds work done with other options, models or version of pubwatch: "
                    "give --work another folder, or delete this one."
                )
        yield Spool(database, folder, advice)


def pack_sketch(sketch: Sketch) -> SketchRow:
    url, address, *rest, profile = sketch
    key = "\0".join((*address, url)).encode(errors="surrogatepass")
    return key, marshal.dumps((url, tuple(address), rest, tuple(profile)))


def unpack_sketch(packed: bytes) -> Sketch:
    url, address, rest, profile = marshal.loads(packed)
    return Sketch._make((url, PageAddress._make(address), *rest, Profile._make(profile)))


@contextmanager
def _storage_errors(folder: Path, advice: str, *types: type[Exception]) -> Iterator[None]:
    try:
        yield
    except types as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"The crawl's pages cannot be kept in {folder} ({cause}): {advice}.") from None
