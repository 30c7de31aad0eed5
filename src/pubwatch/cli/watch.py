"""The commands that watch sites: add, sites, remove and check."""

from contextlib import closing
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli import output
from pubwatch.cli.account import NO_SITES, first_user
from pubwatch.cli.cells import plain
from pubwatch.cli.options import External, Format, MaxPages, Scope
from pubwatch.errors import InputError
from pubwatch.settings import MAX_PAGES, Settings

Urls = Annotated[list[str], Parameter(name="URL", negative=(), help="The address of a site.")]


def add(
    urls: Urls,
    /,
    *,
    name: Annotated[str, Parameter(help="The researcher or group whose site it is.", show_default=False)] = "",
    tag: Annotated[tuple[str, ...], Parameter(negative=(), help="A label; may be repeated.", show_default=False)] = (),
    scope: Scope = None,
    external: External = True,
    max_pages: MaxPages = MAX_PAGES,
) -> int:
    """Watch sites for new papers. Nothing is fetched until the next check."""
    from pubwatch.crawl import canonical_url
    from pubwatch.scan import Site
    from pubwatch.service.subscriptions import follow

    added = refused = 0
    with first_user(Settings.from_environment()) as user:
        for typed in urls:
            try:
                site = Site(canonical_url(typed), scope, external, max_pages)
            except InputError as problem:
                output.error(str(problem))
                refused += 1
                continue
            is_new = follow(user, plain(typed), site, researcher=plain(name), tags=[plain(word) for word in tag])
            output.note(f"Watching {site.url}" if is_new else f"Already watching {site.url}")
            added += is_new
    if added:
        output.note("Next, run `pubwatch check`. It notes the papers listed today; later checks report only new ones.")
    return 1 if refused else 0


def sites(*, format: Format = "table") -> None:
    """List the watched sites, and how the last check of each went."""
    from pubwatch.cli.holdings import print_sites
    from pubwatch.service.subscriptions import followed, list_counts, publication_counts

    with first_user(Settings.from_environment()) as user:
        if subscriptions := followed(user):
            print_sites(subscriptions, list_counts(user), publication_counts(user), format)
        else:
            output.note(NO_SITES)


def remove(urls: Urls, /) -> int:
    """Stop watching sites."""
    from pubwatch.service.subscriptions import unfollow

    refused = 0
    with first_user(Settings.from_environment()) as user:
        for typed in urls:
            try:
                unfollow(user, typed)
                output.note(f"No longer watching {typed}")
            except InputError as problem:
                output.error(str(problem))
                refused += 1
    return 1 if refused else 0


def check(
    *,
    everything: Annotated[bool, Parameter(name="--all", negative=(), help="Check every site, due or not.")] = False,
    format: Format = "table",
) -> None:
    """Check the sites that are due, and report their new papers."""
    run_check(Settings.from_environment(), everything=everything, format=format)


def run_check(settings: Settings, *, everything: bool, format: Format) -> None:
    from pubwatch.cli.rounds import Round
    from pubwatch.service import checks
    from pubwatch.service.subscriptions import followed

    with first_user(settings) as user, output.progress() as show:
        subscriptions, due = followed(user), checks.due_sites(everything=everything)
        if not (total := due.count()):
            output.note("No site is due. `pubwatch check --all` checks them anyway." if subscriptions else NO_SITES)
            return
        report = Round(subscriptions, total, format)
        with closing(checks.check(due, settings, lambda _, page: show(report.progress(page.url)))) as outcomes:
            for outcome in outcomes:
                report.tell(outcome)
        report.sum_up()
