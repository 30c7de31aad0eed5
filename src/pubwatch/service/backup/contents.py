"""How much a database or a backup holds."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from enum import IntEnum
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections

from pubwatch.service.backup import archive
from pubwatch.service.backup.scratch import scratch_folder
from pubwatch.service.db import database
from pubwatch.service.models import Department, Site, User


class Contents(IntEnum):
    #: At most one user, with no address or password. Any command creates one.
    NOTHING = 0
    USERS = 1
    SITES = 2


def find_contents(alias: str = DEFAULT_DB_ALIAS) -> Contents:
    if Site.objects.using(alias).exists() or Department.objects.using(alias).exists():
        return Contents.SITES
    users = list(User.objects.using(alias)[:2])
    has_users = len(users) > 1 or any(user.email or user.has_usable_password() for user in users)
    return Contents.USERS if has_users else Contents.NOTHING


@contextmanager
def open_backup(path: Path, home: Path) -> Iterator[tuple[str, datetime]]:
    """Unpack, migrate and validate a backup. Yield its database alias and when it was made."""
    with scratch_folder(home, "restore-", home) as scratch, ExitStack() as stack:
        made_at = archive.unpack(path, unpacked := scratch / archive.DATABASE)
        try:
            source = stack.enter_context(database.attach(unpacked, f"The backup {path}"))
            connections[source].check_constraints()
        except DatabaseError as error:
            raise error if database.transient_remedy(error) else archive.damaged_error(path) from error
        yield source, made_at
