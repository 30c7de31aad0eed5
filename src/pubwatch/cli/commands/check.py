"""`pubwatch check`."""

from contextlib import closing
from dataclasses import replace
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.commands.account import NO_SITES
from pubwatch.cli.commands.mail import NO_SERVER, send_digests
from pubwatch.cli.commands.options import Cluster, Format
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import plain
from pubwatch.cli.display.rounds import Report, describe_completion
from pubwatch.errors import InputError
from pubwatch.service.accounts import users
from pubwatch.service.checks import rounds
from pubwatch.service.completion.batches import complete_batch
from pubwatch.service.db import database
from pubwatch.service.models import News, User
from pubwatch.settings import Settings


def check(
    *,
    everything: Annotated[bool, Parameter(name="--all", help="Check every site, due or not.")] = False,
    user: Annotated[str | None, Parameter(help="Check only this user's sites. By default everyone's.")] = None,
    format: Format = "table",
    cluster: Cluster = None,
    deploy: Annotated[bool, Parameter(help="Check no site, but whether the web app is fit to be public.")] = False,
) -> None:
    """Check the sites that are due, report their new papers, and send the digests that are due."""
    settings = Settings.from_environment()
    if deploy:
        _check_deployment(settings)
    else:
        run_round(
            replace(settings, cluster=cluster or settings.cluster), everything=everything, user=user, format=format
        )


def run_round(
    settings: Settings, *, everything: bool = False, user: str | None = None, format: Format = "table"
) -> None:
    """Run one round of checks send the digests that are due, and complete the papers. It opens the database itself."""
    with database.open_database(settings):
        account = None if user is None else users.get_by_name(plain(user))
        _check_sites(settings, everything, account, format)
        send_digests(settings)
        if settings.indexes:
            _complete_papers(settings, account, format)


def _complete_papers(settings: Settings, user: User | None, format: Format) -> None:
    with output.progress() as show:
        summary = complete_batch(settings, user, lambda asked: show(f"Looked up {output.counted(asked, 'paper')}"))
    if summary.published:
        _print_unprinted(Report(user, 0, format), user, settings)
    for line in describe_completion(summary):
        output.note(line)
    if News.objects.filter(channel=News.UNROUTED).exists():
        send_digests(settings)


def _print_unprinted(report: Report, user: User | None, settings: Settings) -> None:
    with closing(rounds.find_unprinted(rounds.followed_sites(user), settings)) as left_over:
        for site, events in left_over:
            report.print_events(site, events)


def _check_deployment(settings: Settings) -> None:
    from pubwatch.web import config  # here, so that a check of sites does not load the web app

    with database.open_database(settings):
        config.configure(settings)
        issues = config.deployment_issues()
    for issue in issues:
        output.warn(issue)
    if issues:
        raise InputError(
            f"Django's deployment checks found {output.counted(len(issues), 'issue')}. "
            "A public service needs a reverse proxy with TLS, and its https address in PUBWATCH_BASE_URL."
        )
    output.note(f"Django's deployment checks found no issues for {config.base_url()}.")


def _check_sites(settings: Settings, everything: bool, user: User | None, format: Format) -> None:
    followed, due = rounds.followed_sites(user), rounds.due_sites(everything=everything, user=user)
    report = Report(user, total := due.count(), format)
    _print_unprinted(report, user, settings)
    if not total:
        output.note("No site is due. `pubwatch check --all` checks them anyway." if followed.exists() else NO_SITES)
        report.print_doubtful()
        return
    with (
        output.progress() as show,
        closing(rounds.check(due, settings, lambda _, page: show(report.progress(page.url)))) as outcomes,
    ):
        for outcome in outcomes:
            report.add(outcome)
            show(report.progress(outcome.site.url))  # workers report no pages
    report.print_summary()
    report.print_doubtful()
    if report.new_papers and not settings.smtp_url and users.any_expects_mail():
        output.warn(NO_SERVER)
