"""The open scholarly indexes, which complete citations. docs/reference/indexes.md gives the rules."""

from pubwatch.indexes.completer import Completer
from pubwatch.indexes.completion import complete
from pubwatch.indexes.lookup import Indexes
from pubwatch.indexes.results import IndexRecord, Lookup

__all__ = ["Completer", "IndexRecord", "Indexes", "Lookup", "complete"]
