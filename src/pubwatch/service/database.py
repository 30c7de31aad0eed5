"""Opening the database, which is created and migrated as needed."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from pubwatch.errors import StorageError

FILE_NAME = "pubwatch.sqlite3"
#: What to do about those of SQLite's errors that do not mean damage.
REMEDIES = {
    "SQLITE_BUSY": "another program holds it, so try again",
    "SQLITE_FULL": "make room on its disk",
    "SQLITE_IOERR": "see that its disk has room and is sound",
    "SQLITE_READONLY": "let this user write to it and to its folder",
}
REMEDY_FOR_DAMAGE = "move it away and restore a backup, or set PUBWATCH_HOME to another folder"


@contextmanager
def opened(home: Path) -> Iterator[None]:
    """Use the database in the data folder `home`. Any trouble with it is raised as a `StorageError`."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            f"The data folder {home} cannot be created ({error.strerror}): set PUBWATCH_HOME to another."
        ) from error
    path = home / FILE_NAME
    connection.settings_dict["NAME"] = path
    try:
        _migrate(f"The database {path}")
        yield
    except DatabaseError as error:
        remedy = passing_remedy(error) or REMEDY_FOR_DAMAGE
        raise StorageError(f"The database {path} cannot be used ({error}): {remedy}.") from error
    finally:
        connection.close()


@contextmanager
def attached(path: Path, name: str) -> Iterator[str]:
    """Migrate another SQLite file, which errors call `name`, and give the alias by which to read it."""
    alias, main = "attached", connections[DEFAULT_DB_ALIAS]
    options = main.settings_dict | {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {}}
    # It stands in for this thread's database meanwhile, so that no migration can reach the real one.
    with closing(DatabaseWrapper(options)) as stand_in:
        connections[DEFAULT_DB_ALIAS] = stand_in
        try:
            _migrate(name)
        finally:
            connections[DEFAULT_DB_ALIAS] = main
    with closing(DatabaseWrapper(options, alias)) as other:
        connections[alias] = other
        try:
            yield alias
        finally:
            del connections[alias]


def passing_remedy(error: DatabaseError) -> str | None:
    """What to do about an error that lies with the disk or another program, and not with the data."""
    code = getattr(error.__cause__, "sqlite_errorname", "")
    return next((remedy for start, remedy in REMEDIES.items() if code.startswith(start)), None)


def _migrate(name: str) -> None:
    loader = MigrationExecutor(connection).loader
    applied, shipped = set(loader.applied_migrations), set(loader.graph.nodes)
    if applied - shipped:
        raise StorageError(f"{name} was written by a newer pubwatch: upgrade this one.")
    if shipped - applied:
        # One transaction for them all, so that two first runs take turns and a killed one leaves nothing behind.
        with connection.constraint_checks_disabled(), transaction.atomic():
            call_command("migrate", verbosity=0)
