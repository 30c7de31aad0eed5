"""The page that `extract --explain` writes: how each page was read, and what was dropped."""

from pubwatch.formats.explain.document import is_report, report
from pubwatch.formats.explain.pages import explain_page

__all__ = ["explain_page", "is_report", "report"]
