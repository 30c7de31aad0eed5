import subprocess
import sys

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from pubwatch.errors import StorageError
from pubwatch.service import database, models


def test_the_migrations_match_the_models(user, capsys):
    call_command("makemigrations", "service", check=True)
    assert "No changes" in capsys.readouterr().out


def test_readers_do_not_wait_for_writers_and_references_are_enforced(user):
    sql = connection.cursor().execute
    assert sql("PRAGMA journal_mode").fetchone() == ("wal",)
    assert sql("PRAGMA foreign_keys").fetchone() == (1,)


def test_first_runs_at_once_share_one_database_and_one_user(settings):
    runs = [subprocess.Popen([sys.executable, "-m", "pubwatch", "add", f"example.org/{name}/"]) for name in "abc"]
    assert [run.wait() for run in runs] == [0, 0, 0]
    with database.opened(settings.home):
        assert models.User.objects.get().subscriptions.count() == 3


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="cannot be created"), database.opened(tmp_path / "file/data"):
        pass


def test_a_damaged_database_is_reported_and_left_as_it_is(tmp_path):
    (path := tmp_path / database.FILE_NAME).write_text("not a database " * 100)
    with pytest.raises(StorageError, match="cannot be used"), database.opened(tmp_path):
        pass
    assert path.read_text() == "not a database " * 100


def test_a_database_from_a_newer_version_is_refused(tmp_path):
    with database.opened(tmp_path):
        MigrationRecorder(connection).record_applied("service", "9999_future")
    with pytest.raises(StorageError, match="newer pubwatch"), database.opened(tmp_path):
        pass
