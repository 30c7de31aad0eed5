"""Frozen dataclasses to JSON and back, so that a record can gain a field without a migration."""

from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

Record = TypeVar("Record")


def to_json(value: object) -> Any:
    if is_dataclass(value):
        return {field.name: to_json(getattr(value, field.name)) for field in fields(value)}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def from_json(kind: type[Record], data: Any) -> Record:
    """A field that was added since the data was written takes its default, and one that was dropped is skipped."""
    return cast("Record", _read(kind, data))


def _read(kind: Any, data: Any) -> Any:
    if not isinstance(data, dict | list):
        return data
    if get_origin(kind) in (Union, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    if isinstance(data, list):
        item_kind, _ = get_args(kind)  # tuple[Item, ...]
        return tuple(_read(item_kind, item) for item in data)
    kinds = _field_kinds(kind)
    return kind(**{name: _read(kinds[name], value) for name, value in data.items() if name in kinds})


_field_kinds = cache(get_type_hints)
