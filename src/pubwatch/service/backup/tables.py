"""Copy every table from one database to another. The models convert the values, so the engines may differ."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

BATCH_SIZE = 200


def all_models() -> list[type[Model]]:
    """Return all models, including those that Django creates for many-to-many fields."""
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def replace_all(source: str, target: str) -> None:
    """Replace the rows of each table in `target` with those in `source`. Both are database aliases.

    Call this in a transaction. Foreign keys are checked at its end, so the order of the tables does not matter.
    """
    connection = connections[target]
    models, quoted = all_models(), connection.ops.quote_name
    with connection.cursor() as cursor:
        for model in models:
            cursor.execute(f"DELETE FROM {quoted(model._meta.db_table)}")
        for model in models:
            # Raw SQL, because `bulk_create` overwrites `auto_now_add` dates and saving row by row is several times
            # slower.
            columns = [quoted(field.column or "") for field in model._meta.local_fields]
            names, blanks = ", ".join(columns), ", ".join(["%s"] * len(columns))
            insert = f"INSERT INTO {quoted(model._meta.db_table)} ({names}) VALUES ({blanks})"
            rows = _rows(model, source, connection)
            while batch := list(islice(rows, BATCH_SIZE)):
                cursor.executemany(insert, batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _rows(model: type[Model], source: str, connection: BaseDatabaseWrapper) -> Iterator[list[Any]]:
    fields = model._meta.local_fields
    rows = model._base_manager.using(source).values_list(*(field.attname for field in fields))
    for row in rows.iterator(BATCH_SIZE):
        yield [field.get_db_prep_save(value, connection) for field, value in zip(fields, row, strict=True)]
