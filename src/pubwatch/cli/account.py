"""The user whom a command acts for."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pubwatch.settings import Settings

if TYPE_CHECKING:
    from pubwatch.service.models import User

NO_SITES = "You watch no sites yet. Run `pubwatch add URL` to watch one."


@contextmanager
def first_user(settings: Settings) -> Iterator["User"]:
    from pubwatch.service import database, subscriptions

    with database.opened(settings.home):
        yield subscriptions.first_user()
