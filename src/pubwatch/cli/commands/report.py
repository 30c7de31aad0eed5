"""`pubwatch report`."""

from datetime import date
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.commands.account import NO_SITES, UserName, acting_for
from pubwatch.cli.display import output
from pubwatch.service.folder.filters import parse_years
from pubwatch.service.reports.scope import make_scope
from pubwatch.service.reports.writing import ReportFormat, write_report
from pubwatch.settings import Settings


def report(
    *,
    year: Annotated[str | None, Parameter(help="2026, 2022-2026, or 2022- and on. By default this year.")] = None,
    tag: Annotated[
        tuple[str, ...],
        Parameter(help="Only the sites and researchers with this tag; may be repeated.", show_default=False),
    ] = (),
    user: UserName = None,
    format: Annotated[ReportFormat, Parameter(help="A page to read and print, or one row for each output.")] = "html",
) -> None:
    """Write a year's report to standard output: totals, citations, and what is uncertain or uncovered."""
    years = None if year is None else parse_years(year)
    with acting_for(user, Settings.from_environment()) as account:
        for part in write_report(make_scope(account, years, tag, date.today()), format):
            output.print_document(part)
        if not account.subscriptions.exists():
            output.note(NO_SITES)
