"""Frozen dataclasses to JSON and back, so that a record can gain a field without a migration."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

Record = TypeVar("Record")
Reader = Callable[[Any], Any]


def to_json(value: object) -> Any:
    if value is None or isinstance(value, str):  # most values are, and this test is the quickest
        return value
    if is_dataclass(value):
        return {field.name: to_json(getattr(value, field.name)) for field in fields(value)}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def from_json(kind: type[Record], data: Any) -> Record:
    """A field that was added since the data was written takes its default, and one that was dropped is skipped."""
    read = _reader(cast("Any", kind))
    return cast("Record", read(data) if read and data is not None else data)


@cache
def _reader(kind: Any) -> Reader | None:
    """None for a kind that JSON holds as it is."""
    if get_origin(kind) in (Union, UnionType):
        return next(filter(None, map(_reader, set(get_args(kind)) - {NoneType})), None)
    if get_origin(kind) is tuple:
        read_item = _reader(get_args(kind)[0])  # tuple[Item, ...]
        return (lambda items: tuple(map(read_item, items))) if read_item else tuple
    return _record_reader(kind) if is_dataclass(kind) else None


def _record_reader(kind: Any) -> Reader:
    kinds = get_type_hints(kind)
    nested = [(name, read) for name, each in kinds.items() if (read := _reader(each))]

    def read_record(data: dict[str, Any]) -> Any:
        values = dict(data) if data.keys() <= kinds.keys() else {name: data[name] for name in data if name in kinds}
        for name, read in nested:
            if (value := values.get(name)) is not None:
                values[name] = read(value)
        return kind(**values)

    return read_record
