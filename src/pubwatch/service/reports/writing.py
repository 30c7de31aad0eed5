"""Write a report in either format."""

from collections.abc import Iterator
from typing import Literal

from pubwatch.service.reports.page import write_page
from pubwatch.service.reports.scope import Scope
from pubwatch.service.reports.sheet import write_sheet

ReportFormat = Literal["html", "csv"]


def write_report(scope: Scope, format: ReportFormat) -> Iterator[str]:
    """Yield the report in parts, so that a large one is never one string."""
    return write_page(scope) if format == "html" else write_sheet(scope)
