"""Restore a backup: validate and migrate a temporary copy, then copy it in with one transaction."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, transaction
from django.utils import timezone

from pubwatch.errors import InputError
from pubwatch.service.backup import tables
from pubwatch.service.backup.contents import find_contents, open_backup
from pubwatch.service.backup.snapshot import write_snapshot
from pubwatch.service.catalogue.upgrade import upgrade_catalogue
from pubwatch.service.db import database
from pubwatch.service.models import Digest, Lease, Publication, Site, User
from pubwatch.settings import Settings


@dataclass(frozen=True, slots=True)
class RestoreResult:
    made_at: datetime
    users: int
    sites: int
    publications: int
    #: A backup of the data that it replaced, if there was any.
    displaced: Path | None


def restore(settings: Settings, path: Path, *, replace: bool = False) -> RestoreResult:
    """Put the backup at `path` into the database, which must hold no data unless `replace` is true."""
    home = settings.home
    with database.open_database(settings), open_backup(path, home) as (source, made_at):
        displaced = _back_up_current(home) if replace and find_contents() else None
        with transaction.atomic():
            if not displaced and find_contents():
                place = f"The database {settings.database_url}" if settings.database_url else home
                raise InputError(f"{place} already holds data: --replace sets it aside and restores the backup.")
            sent = dict(Digest.objects.filter(sent_at__isnull=False).values_list("token", "sent_at"))
            tables.replace_all(source, DEFAULT_DB_ALIAS)
            for digest in Digest.objects.filter(sent_at=None):
                if sent_at := sent.get(digest.token):  # it was sent after the backup was made
                    Digest.objects.filter(id=digest.id).update(
                        sent_at=sent_at, due_at=None, text="", html="", trouble=""
                    )
            # A running check that loses its lease discards its results, which are based on the replaced data.
            Lease.objects.all().delete()
            upgrade_catalogue()
            sites = Site.objects.filter(subscriptions__isnull=False).distinct()
            papers = Publication.objects.filter(merged_into=None)
            return RestoreResult(made_at, User.objects.count(), sites.count(), papers.count(), displaced)


def _back_up_current(home: Path) -> Path:
    path = home / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    write_snapshot(home, path)
    return path
