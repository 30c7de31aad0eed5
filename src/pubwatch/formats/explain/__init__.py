"""The page that `extract --explain` writes: how each page was read, and what was dropped."""

from pubwatch.formats.explain.document import is_report, report
from pubwatch.formats.explain.pages import explanation

__all__ = ["explanation", "is_report", "report"]
