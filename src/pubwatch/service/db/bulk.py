"""Reads and writes many rows as plain tuples. A round stores so many that the ORM would take most of its time."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from operator import attrgetter
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, Field, JSONField, Model, UUIDField

from pubwatch.codec import JsonText

T = TypeVar("T")
M = TypeVar("M", bound=Model)
Row = tuple[Any, ...]

#: How many values go into one query.
BATCH_SIZE = 500


def batched(values: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(values)
    while batch := list(islice(rest, BATCH_SIZE)):
        yield batch


def select(model: type[Model], names: Sequence[str], key: str, values: Collection[Any], **equal: int) -> list[Row]:
    """Return these fields of the rows whose `key` is among the values, in no particular order.

    JSON comes as text. Times are not supported.
    """
    conditions = "".join(f"{_column(model, name)} = %s AND " for name in equal) + _column(model, key)
    rows: list[Row] = []
    for batch in batched(value for [value] in _adapt(model, [key], zip(values))):
        rows += _fetch(model, names, f"{conditions} IN ({_placeholders(batch)})", [*equal.values(), *batch])
    return rows


def select_objects(model: type[M], key: str, values: Collection[Any]) -> Iterator[M]:
    """Like `select`, for whole objects."""
    columns = _columns(model, [field.name for field in model._meta.fields])
    for batch in batched(value for [value] in _adapt(model, [key], zip(values))):
        query = f"SELECT {columns} FROM {model._meta.db_table} WHERE {_column(model, key)} IN ({_placeholders(batch)})"
        yield from model._default_manager.raw(query, batch)


def select_rare(model: type[Model], names: Sequence[str], key: str, values: Iterable[int], limit: int) -> list[Row]:
    """Like `select`, but skip each value that more than `limit` rows have, without reading all of those."""
    column = _column(model, key)
    surplus = f"SELECT 1 FROM {model._meta.db_table} WHERE {column} = asked.column1 LIMIT 1 OFFSET %s"
    rows: list[Row] = []
    for batch in batched(values):
        rare = f"SELECT column1 FROM (VALUES {', '.join(['(%s)'] * len(batch))}) AS asked WHERE ({surplus}) IS NULL"
        rows += _fetch(model, names, f"{column} IN ({rare})", [*batch, limit])
    return rows


def _fetch(model: type[Model], names: Sequence[str], condition: str, values: Sequence[Any]) -> list[Row]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(f"SELECT {_columns(model, names)} FROM {model._meta.db_table} WHERE {condition}", values)
        rows = cursor.fetchall()
    return _convert(rows, [_read_uuid if isinstance(_field(model, name), UUIDField) else None for name in names])


def insert(
    model: type[Model],
    names: Sequence[str],
    rows: Iterable[Row],
    unique: Sequence[str] = (),
    update: Sequence[str] = (),
) -> None:
    """Insert rows of these fields. If a row with the same `unique` fields exists, only its `update` fields are set."""
    query = f"INSERT INTO {model._meta.db_table} ({_columns(model, names)}) VALUES ({_placeholders(names)})"
    if unique:
        changes = ", ".join(f"{column} = excluded.{column}" for column in (_column(model, name) for name in update))
        query += f" ON CONFLICT ({_columns(model, unique)}) DO {f'UPDATE SET {changes}' if update else 'NOTHING'}"
    _execute_many(query, _adapt(model, names, rows))


def insert_objects(objects: Sequence[Model], unique: Sequence[str] = (), update: Sequence[str] = ()) -> None:
    """Like `insert`, for all the fields of objects of one model. It does not set their ids."""
    if objects:
        meta = objects[0]._meta
        names = [field.attname for field in meta.fields if field is not meta.auto_field]
        insert(type(objects[0]), names, map(attrgetter(*names), objects), unique, update)


def update_objects(objects: Sequence[Model], names: Sequence[str]) -> None:
    """Save these fields of objects of one model. A foreign key is named with "_id"."""
    if objects:
        model = type(objects[0])
        changes = ", ".join(f"{_column(model, name)} = %s" for name in names)
        rows = _adapt(model, [*names, "id"], map(attrgetter(*names, "id"), objects))
        _execute_many(f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s", rows)


def _execute_many(query: str, rows: Sequence[Row]) -> None:
    if rows:
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.executemany(query, rows)


def _adapt(model: type[Model], names: Sequence[str], rows: Iterable[Row]) -> list[Row]:
    return _convert(list(rows), [_find_adapter(_field(model, name)) for name in names])


def _convert(rows: list[Row], converters: Sequence[Callable[[Any], Any] | None]) -> list[Row]:
    if not (rows and any(converters)):
        return rows
    columns = (
        [None if value is None else convert(value) for value in column] if convert else column
        for column, convert in zip(zip(*rows, strict=True), converters, strict=True)
    )
    return list(zip(*columns, strict=True))


def _find_adapter(field: "Field[Any, Any]") -> Callable[[Any], Any] | None:
    if isinstance(field, UUIDField):
        return attrgetter("hex")
    if isinstance(field, DateTimeField):
        return lru_cache(1)(connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value)
    if isinstance(field, JSONField):
        clean = getattr(connections[DEFAULT_DB_ALIAS].ops, "clean_json_text", str)
        return lambda value: clean(value if isinstance(value, JsonText) else json.dumps(value))
    return None


def _read_uuid(value: UUID | str) -> UUID:
    return value if isinstance(value, UUID) else UUID(value)


@cache
def _field(model: Any, name: str) -> "Field[Any, Any]":
    """Return the field that says how a column's values are stored."""
    field: Field[Any, Any] = model._meta.get_field(name)
    return getattr(field, "target_field", field)


@cache
def _column(model: Any, name: str) -> str:
    return f'"{model._meta.get_field(name).column}"'


def _columns(model: type[Model], names: Sequence[str]) -> str:
    return ", ".join(_column(model, name) for name in names)


def _placeholders(values: Sequence[object]) -> str:
    return ", ".join(["%s"] * len(values))
