"""The user whom a command acts for."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from pubwatch.cli.display.cells import plain
from pubwatch.settings import Settings

if TYPE_CHECKING:
    from pubwatch.service.models import User

NO_SITES = "You watch no sites yet. Run `pubwatch add URL` to watch one."

UserName = Annotated[str | None, Parameter(name="--user", help="The user to act for. By default the first.")]


@contextmanager
def acting_for(name: str | None, settings: Settings) -> Iterator["User"]:
    """Open the database, and yield the named user, or else the first user, who is created if needed."""
    # Imported here, so that `discover` loads Django only with --watch.
    from pubwatch.service.accounts import users
    from pubwatch.service.db import database
    from pubwatch.service.researchers import people

    with database.open_database(settings):
        yield users.get_operator() if name is None else users.get_by_name(plain(name))
        people.update_stale()
