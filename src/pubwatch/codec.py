"""Convert frozen dataclasses to JSON values and back, so that a record can gain a field without a migration."""

import json
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from pydantic import TypeAdapter

T = TypeVar("T")


class JsonText(str):
    """JSON that is serialised already, and is stored as it is."""


def to_json(value: object) -> Any:
    """Return the value as dicts, lists and scalars."""
    kind: type = type(value)
    return _adapter(kind).dump_python(value, mode="json")


def to_json_text(value: object) -> JsonText:
    return JsonText(json.dumps(to_json(value)))


def from_json(kind: type[T], data: Any) -> T:
    """Build a record from stored data. Missing fields take their defaults, and unknown fields are skipped."""
    return cast("T", _adapter(cast("type", kind)).validate_python(data))


@cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter  # it takes 0.1 s to load, and many commands read no record

    return TypeAdapter(kind)
