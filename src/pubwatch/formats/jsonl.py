"""JSON Lines: one record on each line."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from pubwatch.citations import Citation
from pubwatch.errors import InputError

#: Characters that JSON allows unescaped but that are unsafe: terminal controls, line separators and surrogates.
UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
FIELDS = tuple(field.name for field in fields(Citation))
MAX_LINE_BYTES = 20_000_000


def as_record(citation: Citation) -> dict[str, Any]:
    """Return every field of a citation, by name."""
    links = tuple({"kind": link.kind, "url": link.url} for link in citation.links)
    return {name: getattr(citation, name) for name in FIELDS} | {"links": links}


def json_line(record: Mapping[str, object]) -> str:
    """Return a record as one line of JSON, without a line ending. Non-ASCII letters are not escaped."""
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False))


def load(source: str | Path | Iterable[str] | Iterable[bytes]) -> list[Citation]:
    """Return the citations in JSON Lines that pubwatch wrote. `source` is a path, an open file or a list of lines.

    Events of `check` that concern no paper are skipped. Raises `InputError`, with the number of the line at fault.
    """
    name = str(source if isinstance(source, str | Path) else getattr(source, "name", "the input"))
    try:
        if not isinstance(source, str | Path):
            return list(_read_citations(source, name))
        if name.lstrip().startswith("{") and '"' in name:
            raise InputError("`load` takes a path, an open file or a list of lines: split this text into lines.")
        with Path(source).open("rb") as file:
            return list(_read_citations(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), name))
    except (OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _read_citations(lines: Iterable[str] | Iterable[bytes], name: str) -> Iterator[Citation]:
    from pydantic import TypeAdapter, ValidationError  # imported late, because writing does not need it

    adapter = TypeAdapter(Citation)
    for number, line in enumerate(lines, 1):
        place = f"Line {number} of {name}"
        if not isinstance(line, str | bytes):
            raise InputError(f"{place} is not text.")
        if len(line) > MAX_LINE_BYTES:
            raise InputError(f"{place} is longer than {MAX_LINE_BYTES // 1_000_000} MB, the limit for a record.")
        if not line.strip():
            continue
        try:
            record = json.loads(line.removeprefix("\ufeff") if isinstance(line, str) else line)
        except (ValueError, RecursionError):
            raise InputError(f"{place} is not JSON in UTF-8. Was the file written with --format jsonl?") from None
        if not isinstance(record, dict) or not ("title" in record or "event" in record):
            raise InputError(f"{place} is not a publication: it has no field 'title'.")
        if "title" in record:
            try:
                yield adapter.validate_python({field: record[field] for field in FIELDS if field in record})
            except ValidationError as error:
                fault = error.errors()[0]
                raise InputError(f"{place} has an invalid {fault['loc'][0]!r}: {fault['msg']}.") from None
