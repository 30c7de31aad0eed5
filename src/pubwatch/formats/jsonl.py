"""JSON Lines: one record on each line."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from pubwatch.citations import Citation

#: Characters that JSON allows unescaped but that are unsafe: terminal controls, line separators and surrogates.
UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
FIELDS = tuple(field.name for field in fields(Citation))


def as_record(citation: Citation) -> dict[str, Any]:
    """Return every field of a citation, by name."""
    links = tuple({"kind": link.kind, "url": link.url} for link in citation.links)
    return {name: getattr(citation, name) for name in FIELDS} | {"links": links}


def json_line(record: Mapping[str, object]) -> str:
    """Return a record as one line of JSON, without a line ending. Non-ASCII letters are not escaped."""
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False))
