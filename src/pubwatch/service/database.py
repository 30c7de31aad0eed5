"""Opening the database, which is created and migrated as needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from pubwatch.errors import StorageError

FILE_NAME = "pubwatch.sqlite3"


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
        _migrate(path)
        yield
    except DatabaseError as error:
        raise StorageError(
            f"The database {path} cannot be used ({error}): mend or move it, or set PUBWATCH_HOME to another folder."
        ) from error
    finally:
        connection.close()


def _migrate(path: Path) -> None:
    loader = MigrationExecutor(connection).loader
    applied, shipped = set(loader.applied_migrations), set(loader.graph.nodes)
    if applied - shipped:
        raise StorageError(f"The database {path} was written by a newer pubwatch: upgrade this one.")
    if shipped - applied:
        # One transaction for them all, so that two first runs take turns and a killed one leaves nothing behind.
        with connection.constraint_checks_disabled(), transaction.atomic():
            call_command("migrate", verbosity=0)
