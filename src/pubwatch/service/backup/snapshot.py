"""Write a backup without blocking a running check."""

from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connection, transaction
from django.utils import timezone

from pubwatch.errors import InputError, StorageError
from pubwatch.service.backup import archive, tables
from pubwatch.service.backup.contents import Contents, find_contents, open_backup
from pubwatch.service.backup.scratch import scratch_folder
from pubwatch.service.db import database
from pubwatch.settings import Settings


def save(settings: Settings, path: Path) -> None:
    """Back up the database. An existing file at `path` is only replaced if it is a backup or empty."""
    # Otherwise a job with the wrong PUBWATCH_HOME would replace a good backup with an empty one.
    home = settings.home
    if not settings.database_url and not (home / database.FILE_NAME).exists():
        raise InputError(f"There is nothing to back up in {home}: set PUBWATCH_HOME to the data folder.")
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the file to write, as in {path / 'pubwatch.zip'}.")
    if path.exists() and not archive.is_backup(path) and not (path.is_file() and path.stat().st_size == 0):
        raise InputError(f"{path} exists and is not a pubwatch backup: choose another name.")
    with database.open_database(settings):
        if archive.is_backup(path) and _holds_more(path, home):
            raise InputError(
                f"There are no sites in {settings.database_url or home}, so the backup {path} is not replaced: "
                "check PUBWATCH_HOME and PUBWATCH_DATABASE_URL, or choose another name."
            )
        write_snapshot(home, path)


def _holds_more(backup: Path, home: Path) -> bool:
    """Return whether the open database has no sites, and the backup may hold more than it does."""
    if (current := find_contents()) == Contents.SITES:
        return False
    try:
        with open_backup(backup, home) as (alias, _):
            return find_contents(alias) > current
    except (InputError, StorageError):  # a newer release may have written it
        return True


def write_snapshot(home: Path, path: Path) -> None:
    """Write a backup of the open database to `path`."""
    try:
        with scratch_folder(home, "backup-", home) as scratch:
            snapshot, now = scratch / archive.DATABASE, timezone.now()
            _copy_into(snapshot)
            archive.pack(snapshot, now, path.resolve(), home)
    except OSError as error:
        raise StorageError(f"The backup {path} cannot be written: {error.strerror}.") from error


def _copy_into(snapshot: Path) -> None:
    """Copy the database to an SQLite file, whatever its engine, in one read transaction that blocks no writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("VACUUM INTO %s", [str(snapshot)])
            return
        with database.attach(snapshot, "The backup") as target, transaction.atomic(target):
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            try:
                tables.replace_all(DEFAULT_DB_ALIAS, target)
            finally:
                cursor.execute("ROLLBACK")
