"""The backup file: a ZIP archive of a manifest and an SQLite database, each with a checksum.

The database records which migrations it has had, so any later release can bring it up to date.
"""

import errno
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from pubwatch.errors import InputError, StorageError
from pubwatch.service.backup.scratch import DRAFT, scratch_folder

#: Raise this only when the archive's layout changes. Migrations handle changes to the tables.
FORMAT = 1
MANIFEST, DATABASE = "pubwatch-backup.json", "database.sqlite3"
MAX_MANIFEST_BYTES = 100_000
#: The errors from a foreign or damaged archive. `RuntimeError` means a password or an unknown compression.
ARCHIVE_ERRORS = (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError)


def pack(database: Path, made_at: datetime, path: Path, home: Path) -> None:
    manifest = {"format": FORMAT, "made_at": made_at.isoformat(timespec="seconds"), "pubwatch": version("pubwatch")}
    with _atomic_write(path, home) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
        archive.write(database, DATABASE)


def unpack(path: Path, database: Path) -> datetime:
    """Check the archive, write its database to `database`, and return when the backup was made."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        with ZipFile(path) as archive:
            made_at = _read_manifest(archive, path)
            if archive.getinfo(DATABASE).file_size > shutil.disk_usage(database.parent).free:
                raise InputError(f"The disk of the data folder has no room to unpack {path}.")
            with archive.open(DATABASE) as packed, database.open("wb") as file:
                shutil.copyfileobj(packed, file)
    except ARCHIVE_ERRORS as error:
        raise damaged_error(path) from error
    except OSError as error:
        if error.errno in (None, errno.EINVAL):  # a damaged archive can point before its own start
            raise damaged_error(path) from error
        raise StorageError(f"{path} cannot be unpacked in the data folder: {error.strerror}.") from error
    return made_at


def is_backup(path: Path) -> bool:
    if not (path.is_file() and is_zipfile(path)):
        return False
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except ARCHIVE_ERRORS:
        return False


def damaged_error(path: Path) -> InputError:
    return InputError(f"{path} is cut short, damaged or not a pubwatch backup, so nothing was restored.")


def _read_manifest(archive: ZipFile, path: Path) -> datetime:
    with archive.open(MANIFEST) as file:
        manifest = json.loads(file.read(MAX_MANIFEST_BYTES))
    if manifest["format"] > FORMAT:
        raise InputError(f"The backup {path} was written by a newer pubwatch: upgrade this one.")
    return datetime.fromisoformat(manifest["made_at"])


@contextmanager
def _atomic_write(path: Path, home: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file that only its owner can read. It replaces `path` once it is synced to disk."""
    with scratch_folder(path.parent, ".pubwatch-", home) as scratch:
        (draft := scratch / DRAFT).touch(0o600)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
