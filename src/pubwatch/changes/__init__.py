"""Known publications and the citations seen now, to events. Nothing here does I/O."""

from pubwatch.changes.copies import distinct
from pubwatch.changes.events import Change, Finding, compare, identify
from pubwatch.changes.evidence import is_shared_paper
from pubwatch.changes.merging import merge
from pubwatch.changes.papers import Known
from pubwatch.titles import letters

__all__ = ["Change", "Finding", "Known", "compare", "distinct", "identify", "is_shared_paper", "letters", "merge"]
