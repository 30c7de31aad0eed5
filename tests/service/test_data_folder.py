"""Files with secrets are private, a good backup stays, and scratch folders do not."""

import subprocess
import sys
from dataclasses import replace

import pytest
from django.db import connection

from pubwatch.errors import InputError
from pubwatch.service import backup
from pubwatch.service.backup.scratch import scratch_folder
from pubwatch.service.db import database
from pubwatch.service.models import Site
from tests.stored import site_of

KILLED = """
import os, sys, pathlib, pubwatch.cli
from pubwatch.service.backup import archive
archive.ZipFile = lambda *_: os._exit(9)
pubwatch.cli.main(["backup", sys.argv[1]])
"""


def test_new_and_existing_secrets_are_private(settings, tmp_path):
    (home := tmp_path / "shared").mkdir(0o755)
    (home / "secret-key").touch()
    for _ in range(2):
        for file in home.iterdir():
            file.chmod(0o644)
        with database.open_database(replace(settings, home=home, database_url=None)):
            assert [file.stat().st_mode & 0o777 for file in home.iterdir()] == [0o600] * 4


def test_a_database_without_sites_never_replaces_a_backup_with_some(user, settings, tmp_path):
    backup.save(settings, path := tmp_path / "papers.zip")
    backup.save(settings, path)
    site_of(user)
    backup.save(settings, path)
    good = path.read_bytes()
    Site.objects.all().delete()
    with pytest.raises(InputError, match="is not replaced"):
        backup.save(settings, path)
    assert path.read_bytes() == good


def test_the_next_backup_deletes_only_the_folders_of_a_killed_one(user, settings, tmp_path):
    home, path = settings.home, tmp_path / "papers.zip"
    assert subprocess.run([sys.executable, "-c", KILLED, path], check=False).returncode == 9
    assert len([*home.glob("backup-*"), *tmp_path.glob(".pubwatch-*")]) == 2
    (own := home / "backup-20240101").mkdir()
    (own / "notes.txt").touch()
    backup.save(settings, path)
    assert [*home.glob("backup-*"), *tmp_path.glob(".pubwatch-*")] == [own]
    with scratch_folder(home, "restore-", home) as busy:
        backup.save(settings, path)
        assert busy.exists()


@pytest.mark.postgres_only
def test_postgresql_gets_its_parameters_after_startup(user):
    with connection.cursor() as cursor:
        cursor.execute("SELECT setting, source FROM pg_settings WHERE name IN ('jit', 'lock_timeout') ORDER BY name")
        assert cursor.fetchall() == [("off", "session"), ("30000", "session")]
