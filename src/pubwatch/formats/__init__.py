"""Export citations in the formats that other programs read."""

from pubwatch.formats.jsonl import as_record, json_line
from pubwatch.formats.keys import citation_key
from pubwatch.formats.records import Record
from pubwatch.formats.writing import export, write

__all__ = ["Record", "as_record", "citation_key", "export", "json_line", "write"]
