"""Known publications and the citations seen now, to events. Nothing here does I/O."""

from pubwatch.changes.copies import distinct, merge

__all__ = ["distinct", "merge"]
