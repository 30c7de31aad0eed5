"""Citations to the formats that other programs read."""

from pubwatch.formats.jsonl import as_record, json_line

__all__ = ["as_record", "json_line"]
