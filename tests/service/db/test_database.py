import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from pubwatch.errors import StorageError
from pubwatch.service import models
from pubwatch.service.db import database
from pubwatch.settings import Settings


def test_the_migrations_match_the_models(user, capsys):
    call_command("makemigrations", "service", check=True)
    assert "No changes" in capsys.readouterr().out


@pytest.mark.sqlite_only
def test_readers_do_not_wait_for_writers_and_references_are_enforced(user):
    sql = connection.cursor().execute
    assert sql("PRAGMA journal_mode").fetchone() == ("wal",)
    assert sql("PRAGMA foreign_keys").fetchone() == (1,)


def test_first_runs_at_once_share_one_database_and_one_user(settings):
    if settings.database_url:  # it comes migrated
        with database.open_database(settings):
            connection.cursor().execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    runs = [subprocess.Popen([sys.executable, "-m", "pubwatch", "add", f"example.org/{name}/"]) for name in "abc"]
    assert [run.wait() for run in runs] == [0, 0, 0]
    with database.open_database(settings):
        assert models.User.objects.get().subscriptions.count() == 3


def test_transactions_take_turns(user):
    def count_up():
        for _ in range(20):
            with transaction.atomic():
                models.User.objects.update(keywords=[*models.User.objects.get().keywords, "x"])
        connection.close()

    with ThreadPoolExecutor(3) as pool:
        for run in [pool.submit(count_up) for _ in range(3)]:
            run.result()
    assert len(models.User.objects.get().keywords) == 60


def test_any_character_of_a_page_can_be_stored(user):
    models.User.objects.update(keywords=["a\0b", "\udc80", "\\u0000"])
    null, _, backslash = models.User.objects.get().keywords
    assert (null[::2], backslash) == ("ab", "\\u0000")


def test_a_server_that_is_down_is_named_without_its_password(dead_url, monkeypatch):
    monkeypatch.setenv("PUBWATCH_DATABASE_URL", dead_url.replace("http://", "postgresql://ada:sesame@") + "papers")
    with (
        pytest.raises(StorageError, match=r"papers on 127\.0\.0\.1 cannot be used") as caught,
        database.open_database(Settings.from_environment()),
    ):
        pass
    assert "sesame" not in str(caught.value)


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with (
        pytest.raises(StorageError, match="cannot be created"),
        database.open_database(Settings(home=tmp_path / "file/data")),
    ):
        pass


def test_a_damaged_database_is_reported_and_left_as_it_is(tmp_path):
    (path := tmp_path / database.FILE_NAME).write_text("not a database " * 100)
    with pytest.raises(StorageError, match="cannot be used"), database.open_database(Settings(home=tmp_path)):
        pass
    assert path.read_text() == "not a database " * 100


def test_a_database_from_a_newer_version_is_refused(tmp_path):
    with database.open_database(Settings(home=tmp_path)):
        MigrationRecorder(connection).record_applied("service", "9999_future")
    with pytest.raises(StorageError, match="newer pubwatch"), database.open_database(Settings(home=tmp_path)):
        pass
