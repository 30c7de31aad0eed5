"""`pubwatch check`."""

from contextlib import closing
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli import output
from pubwatch.cli.account import NO_SITES, UserName, acting_for
from pubwatch.cli.options import Format
from pubwatch.settings import Settings


def check(
    *,
    everything: Annotated[bool, Parameter(name="--all", help="Check every site, due or not.")] = False,
    user: UserName = None,
    format: Format = "table",
) -> None:
    """Check the sites that are due, report their new papers, and send the digests that are due."""
    run_round(Settings.from_environment(), everything=everything, user=user, format=format)


def run_round(
    settings: Settings, *, everything: bool = False, user: str | None = None, format: Format = "table"
) -> None:
    """Make one round of checks and send the digests that are due. It opens the database itself."""
    from pubwatch.cli.rounds import Round
    from pubwatch.service import checks
    from pubwatch.service.subscriptions import followed

    with acting_for(user, settings) as account, output.progress() as show:
        subscriptions, due = followed(account), checks.due_sites(everything=everything)
        if not (total := due.count()):
            output.note("No site is due. `pubwatch check --all` checks them anyway." if subscriptions else NO_SITES)
            return
        report = Round(subscriptions, total, format)
        with closing(checks.check(due, settings, lambda _, page: show(report.progress(page.url)))) as outcomes:
            for outcome in outcomes:
                report.tell(outcome)
        report.sum_up()
