"""Copying every table from one database to another. It goes through the models, so their engines may differ."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

ROWS_IN_MEMORY = 200


def every_model() -> list[type[Model]]:
    """With the tables that Django makes for many-to-many fields."""
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def replace_all(source: str, target: str) -> None:
    """Make each table of one database a copy of its twin in another. Both are named by their aliases.

    Call it in a transaction, at whose end references are checked, so the order of the tables does not matter.
    """
    connection = connections[target]
    models, quoted = every_model(), connection.ops.quote_name
    with connection.cursor() as cursor:
        for model in models:
            cursor.execute(f"DELETE FROM {quoted(model._meta.db_table)}")
        for model in models:
            # Not `bulk_create`, which would stamp each `auto_now_add` field with today's date.
            columns = [quoted(field.column or "") for field in model._meta.local_fields]
            names, blanks = ", ".join(columns), ", ".join(["%s"] * len(columns))
            insert = f"INSERT INTO {quoted(model._meta.db_table)} ({names}) VALUES ({blanks})"
            rows = _rows(model, source, connection)
            while batch := list(islice(rows, ROWS_IN_MEMORY)):
                cursor.executemany(insert, batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _rows(model: type[Model], source: str, connection: BaseDatabaseWrapper) -> Iterator[list[Any]]:
    fields = model._meta.local_fields
    rows = model._base_manager.using(source).values_list(*(field.attname for field in fields))
    for row in rows.iterator(ROWS_IN_MEMORY):
        yield [field.get_db_prep_save(value, connection) for field, value in zip(fields, row, strict=True)]
