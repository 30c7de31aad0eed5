"""Open the database, creating and migrating it as needed."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from pubwatch.errors import StorageError
from pubwatch.service.catalogue.upgrade import upgrade_catalogue
from pubwatch.settings import DatabaseServer, Settings

FILE_NAME = "pubwatch.sqlite3"
#: The files in the data folder that hold secrets. SQLite gives a new WAL or SHM file the database's permissions.
PRIVATE_FILES = (f"{FILE_NAME}*", "secret-key", "before-restore-*.zip")
SQLITE = "django.db.backends.sqlite3"
#: How long a writer waits for the write lock.
LOCK_TIMEOUT_SECONDS = 30
SQLITE_OPTIONS = {
    # A round's commit changes pages all over the indexes, and overflows the default cache of 2 MB.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000",
    # A transaction that starts as a reader fails, without waiting, when another writes first.
    "transaction_mode": "IMMEDIATE",
    "timeout": LOCK_TIMEOUT_SECONDS,
}
#: Advice for the SQLite and PostgreSQL errors that do not mean corruption.
REMEDIES = {
    ("SQLITE_BUSY", "55P03"): "another program holds it, so try again",
    ("SQLITE_FULL", "53100"): "make room on its disk",
    ("SQLITE_IOERR",): "see that its disk has room and is sound",
    ("SQLITE_READONLY",): "let this user write to it and to its folder",
    ("42501",): "make this role its owner",
}
REMEDY_FOR_DAMAGE = "move it away and restore a backup, or set PUBWATCH_HOME to another folder"
REMEDY_FOR_A_SERVER = "see that the server runs and has that database, and check PUBWATCH_DATABASE_URL"


@contextmanager
def open_database(settings: Settings) -> Iterator[None]:
    """Open the configured database for all threads. Database errors are raised as `StorageError`."""
    home, server = settings.home, settings.database_url
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            f"The data folder {home} cannot be created ({error.strerror}): set PUBWATCH_HOME to another."
        ) from error
    _make_private(home, create_database=not server)
    name = f"The database {server or home / FILE_NAME}"
    _configure(
        _postgres_settings(server)
        if server
        else {"ENGINE": SQLITE, "NAME": home / FILE_NAME, "OPTIONS": SQLITE_OPTIONS}
    )
    try:
        _migrate(name)
        upgrade_catalogue()
        yield
    except DatabaseError as error:
        remedy = transient_remedy(error) or (REMEDY_FOR_A_SERVER if server else REMEDY_FOR_DAMAGE)
        cause = str(error).partition("\n")[0]
        raise StorageError(f"{name} cannot be used ({cause}): {remedy}.") from error
    finally:
        connection.close()


@contextmanager
def attach(path: Path, name: str) -> Iterator[str]:
    """Open and migrate another SQLite file, and yield its alias. Error messages call it `name`."""
    alias, main = str(path), connections[DEFAULT_DB_ALIAS]
    options = main.settings_dict | {"ENGINE": SQLITE, "NAME": path, "OPTIONS": {}}
    # Make it this thread's default database for now, so that no migration can touch the real one.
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


def transient_remedy(error: DatabaseError) -> str | None:
    """Return advice for an error caused by the disk or another program, or None for any other error."""
    code = getattr(error.__cause__, "sqlite_errorname", None) or getattr(error.__cause__, "sqlstate", None) or ""
    return next((remedy for starts, remedy in REMEDIES.items() if code.startswith(starts)), None)


def _make_private(home: Path, *, create_database: bool) -> None:
    """Let only their owner read the files that hold secrets."""
    if create_database:
        # Never open a database that exists: closing it would release the locks of this process's connections.
        with suppress(OSError):  # it exists, or SQLite will say why it cannot
            (home / FILE_NAME).touch(0o600, exist_ok=False)
    for file in (file for pattern in PRIVATE_FILES for file in home.glob(pattern)):
        with suppress(OSError):  # it has just gone, or is another user's
            if (mode := file.stat().st_mode) & 0o077:
                file.chmod(mode & 0o700)


def _postgres_settings(server: DatabaseServer) -> dict[str, Any]:
    if not find_spec("psycopg"):
        raise StorageError(
            'PUBWATCH_DATABASE_URL needs psycopg: run `pip install ".[postgres]"` in a clone of pubwatch.'
        )
    options = {"connect_timeout": 10, **dict(server.options)}
    session = {"lock_timeout": f"{LOCK_TIMEOUT_SECONDS}s", "jit": "off"}
    login = {"HOST": server.host, "PORT": server.port or "", "USER": server.user, "PASSWORD": server.password}
    return {
        "ENGINE": "pubwatch.service.db.postgres",
        "NAME": server.name,
        "OPTIONS": options,
        "SESSION": session,
        **login,
    }


def _configure(wanted: dict[str, Any]) -> None:
    """Replace the connection settings. Each thread connects with them on first use."""
    current = connections.settings[DEFAULT_DB_ALIAS]
    if not wanted.items() <= current.items():
        connection.close()
        current.update(wanted)
        del connections[DEFAULT_DB_ALIAS]


def _migrate(name: str) -> None:
    loader = MigrationExecutor(connection).loader
    applied, shipped = set(loader.applied_migrations), set(loader.graph.nodes)
    if applied - shipped:
        raise StorageError(f"{name} was written by a newer pubwatch: upgrade this one.")
    if shipped - applied:
        # Use one transaction, so that concurrent first runs are serialised and a killed one changes nothing.
        with connection.constraint_checks_disabled(), transaction.atomic():
            call_command("migrate", verbosity=0)
