"""Compares a site's known publications with the citations seen now, and gives the events. Nothing here does I/O."""

from pubwatch.changes.events import Change, Finding, compare, identify
from pubwatch.changes.matching import Known

__all__ = ["Change", "Finding", "Known", "compare", "identify"]
