import importlib
import json
import shutil
import subprocess
import sys
import threading
import uuid
from datetime import UTC, datetime, time
from zipfile import ZipFile

import pytest
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.test import override_settings

from pubwatch.errors import InputError, PubwatchError, StorageError
from pubwatch.service import backup, migrations, models
from pubwatch.service.backup import archive, tables
from pubwatch.service.db import database
from pubwatch.settings import Settings
from tests.lab import NEW, TITLES, lab

LONG_AGO = datetime(2001, 2, 3, 4, 5, 6, 789012, tzinfo=UTC)
SAMPLES = {
    "BinaryField": b"\0\xff<",
    "BooleanField": True,
    "CharField": "é山",
    "DateField": LONG_AGO.date(),
    "DateTimeField": LONG_AGO,
    "JSONField": {"title": "é", "more": ["é", None, 1.5]},
    "TextField": "é\n山",
    "TimeField": time(3),
    "UUIDField": uuid.UUID(int=7),
}


#: The migration of a release to come.
RELEASE = """
from django.db import migrations

def amend(apps, _):
    apps.get_model("service.Site").objects.update(url="amended")

class Migration(migrations.Migration):
    dependencies = [{after!r}]
    operations = [{operations}]
"""


def sample(field):
    field = field.target_field if field.is_relation else field
    # The samples are no real pages, so nothing must be derived from them.
    is_request = field.name in ("needs_regrouping", "has_stale_people")
    return not is_request and SAMPLES.get(field.get_internal_type(), 9000)


def fill_every_table():
    with transaction.atomic():
        for model in tables.all_models():
            values = {field.attname: sample(field) for field in model._meta.local_fields}
            model.objects.bulk_create([model(**values)])
            model.objects.filter(pk=sample(model._meta.pk)).update(**values)  # the dates that set themselves


def everything():
    return {model: list(model.objects.order_by("pk").values()) for model in tables.all_models()}


def pubwatch(*words):
    return subprocess.run([sys.executable, "-m", "pubwatch", *map(str, words)], capture_output=True, text=True)


@pytest.fixture
def file(settings, tmp_path):
    """A backup with a row in every table."""
    with database.open_database(settings):
        fill_every_table()
    backup.save(settings, path := tmp_path / "backup.zip")
    return path


def test_every_table_comes_back_as_it_was_but_the_leases(file, settings, tmp_path):
    with database.open_database(settings):
        before = everything()
        assert {model._meta.db_table for model in before} | {"django_migrations"} == set(
            connection.introspection.table_names()
        )
    assert all(before.values())
    assert backup.restore(Settings(home=tmp_path / "new"), file).displaced is None
    with database.open_database(Settings(home=tmp_path / "new")):
        assert everything() == before | {models.Lease: []}
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_backup_of_sqlite_restores_on_either_database_and_can_be_added_to(settings, tmp_path):
    with database.open_database(laptop := Settings(home=tmp_path / "laptop")):
        fill_every_table()
        before = everything()
    backup.save(laptop, file := tmp_path / "backup.zip")
    backup.restore(settings, file)
    with database.open_database(settings):
        assert everything() == before | {models.Lease: []}
        assert models.User.objects.create_user("next").id == 9001


@pytest.mark.sqlite_only  # its tables do not match the models, through which PostgreSQL is read
def test_a_backup_restores_after_the_tables_have_changed_but_not_before(file, settings, tmp_path, monkeypatch):
    shutil.copytree(migrations.__path__[0], releases := tmp_path / "releases")
    monkeypatch.syspath_prepend(tmp_path)
    [last] = MigrationLoader(None).graph.leaf_nodes("service")
    rename = "migrations.RenameField('site', 'notice', 'remark')"
    (releases / "9001_older.py").write_text(RELEASE.format(after=last, operations=rename))
    with override_settings(MIGRATION_MODULES={"service": "releases"}):
        backup.save(settings, file)
    with pytest.raises(StorageError, match="newer pubwatch"):
        backup.restore(Settings(home=tmp_path / "earlier"), file)
    rename_back = "migrations.RenameField('site', 'remark', 'notice'), migrations.RunPython(amend)"
    (releases / "9002_later.py").write_text(RELEASE.format(after=("service", "9001_older"), operations=rename_back))
    importlib.invalidate_caches()
    with override_settings(MIGRATION_MODULES={"service": "releases"}):
        backup.restore(Settings(home=tmp_path / "later"), file)
        with database.open_database(Settings(home=tmp_path / "later")):
            assert models.Site.objects.values_list("url", "due_at").get() == ("amended", LONG_AGO)


def test_data_is_replaced_only_on_request_and_then_kept(file, settings, tmp_path):
    with database.open_database(settings):
        models.User.objects.create_user("later")
    with pytest.raises(InputError, match="--replace"):
        backup.restore(settings, file)
    done = backup.restore(settings, file, replace=True)
    assert (done.users, backup.restore(Settings(home=tmp_path / "undone"), done.displaced).users) == (1, 2)


def test_a_digest_sent_since_the_backup_does_not_go_out_again(file, settings):
    with database.open_database(settings):
        models.Digest.objects.update(sent_at=None)
    backup.save(settings, file)
    with database.open_database(settings):
        models.Digest.objects.update(sent_at=LONG_AGO, due_at=None)
    backup.restore(settings, file, replace=True)
    with database.open_database(settings):
        assert models.Digest.objects.values_list("sent_at", "due_at").get() == (LONG_AGO, None)


def rewritten(file, member, content):
    with ZipFile(file) as old:
        members = {name: old.read(name) for name in old.namelist()} | {member: content}
    with ZipFile(file, "w") as new:
        for name, data in members.items():
            new.writestr(name, data)


def flipped(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:-30]), "cut short"),
        (flipped, "damaged"),
        (lambda file: file.write_text("url,name"), "not a pubwatch backup"),
        (lambda file: ZipFile(file, "w").close(), "not a pubwatch backup"),
        (lambda file: rewritten(file, archive.DATABASE, "no database " * 100), "damaged"),
        (lambda file: rewritten(file, archive.MANIFEST, json.dumps({"format": 2})), "newer pubwatch"),
        (lambda file: file.unlink(), "no file"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_changes(file, settings, spoil, cause):
    with database.open_database(settings):
        before = everything()
    spoil(file)
    with pytest.raises(PubwatchError, match=cause):
        backup.restore(settings, file, replace=True)
    assert {path.name for path in settings.home.iterdir()} <= {database.FILE_NAME, "locks"}
    with database.open_database(settings):
        assert everything() == before


def test_a_backup_replaces_only_another_backup(file, settings, tmp_path):
    backup.save(settings, file)
    (notes := tmp_path / "notes.zip").write_text("Not to be lost")
    with pytest.raises(InputError, match="not a pubwatch backup"):
        backup.save(settings, notes)
    with pytest.raises(InputError, match="nothing to back up"):
        backup.save(Settings(home=tmp_path / "mistyped"), file)
    with pytest.raises(StorageError, match="cannot be written"):
        backup.save(settings, tmp_path / "missing/backup.zip")


def test_a_backup_leaves_out_a_transaction_under_way(user, tmp_path):
    with transaction.atomic():
        models.User.objects.create_user("halfway")
        assert pubwatch("backup", tmp_path / "backup.zip").returncode == 0
    connection.close()
    assert backup.restore(Settings(home=tmp_path / "new"), tmp_path / "backup.zip").users == 1


def test_a_backup_and_a_restore_during_a_check_lose_no_paper_and_repeat_none(watch, check, tmp_path):
    site = watch(lab())
    check()
    site.pages |= lab(TITLES)
    once, done = threading.Lock(), []

    def back_up_and_restore(*_):
        if once.acquire(blocking=False):
            done.append(pubwatch("backup", tmp_path / "backup.zip"))
            done.append(pubwatch("restore", tmp_path / "backup.zip", "--replace"))

    assert check(back_up_and_restore) == []
    assert [run.returncode for run in done] == [0, 0]
    assert "Restored 1 user, 1 site and 5 papers" in done[1].stderr
    assert check() == [("new", NEW)]
    assert check() == []
