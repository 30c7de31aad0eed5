"""The commands that manage the watched sites: add, sites and remove."""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pubwatch.api import read_content
from pubwatch.cli.commands.account import NO_SITES, UserName, acting_for
from pubwatch.cli.commands.options import BUDGET, EXTERNAL, RENDER, Scope, SiteFormat, refuse_options
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import plain
from pubwatch.cli.display.output import counted
from pubwatch.cli.display.watched import print_sites
from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, looks_like_url
from pubwatch.page import document_format, read_page
from pubwatch.service.models import Site, Subscription, User
from pubwatch.service.sites import subscriptions
from pubwatch.service.sites.departments import accept, find_members, reject
from pubwatch.service.sites.imports import apply_marks
from pubwatch.settings import Settings
from pubwatch.sources import STANDARD_INPUT, Content, display_name, read_file
from pubwatch.watchlist import MAX_BYTES, SiteEntry, Watchlist, read
from pubwatch.watchlist.addresses import parse_address

Urls = Annotated[list[str], Parameter(name="URL", help="The address of a site, or an ORCID iD.")]
Sources = Annotated[
    list[str],
    Parameter(
        name="SOURCE",
        allow_leading_hyphen=True,
        validator=refuse_options,
        help="A URL, an ORCID iD, a CV or data file of papers, a file of sites (text, CSV, Excel, OPML), "
        "or - for standard input.",
    ),
]
#: A mistyped file name with one of these endings must not be watched as if it were a host.
LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".opml", ".xml", ".list", ".xls", ".xlsx", ".ods")
#: Files with these endings are archives like Word files, but hold sites.
SPREADSHEET_SUFFIXES = (".xls", ".xlsx", ".ods")


def add(
    sources: Sources,
    /,
    *,
    name: Annotated[str, Parameter(help="The researcher or group whose site it is.", show_default=False)] = "",
    tag: Annotated[tuple[str, ...], Parameter(help="A label; may be repeated.", show_default=False)] = (),
    scope: Scope = None,
    external: Annotated[bool | None, EXTERNAL] = None,
    max_pages: Annotated[int | None, BUDGET] = None,
    render: Annotated[bool | None, RENDER] = None,
    accept_loss: Annotated[
        bool,
        Parameter(help="Accept that a watched site's main list is gone for good.", negative="", show_default=False),
    ] = False,
    user: UserName = None,
) -> int:
    """Watch sites for new papers. Nothing is fetched until the next check.

    A site that is watched already keeps the options that are not given.
    The page of a researcher whom `discover --watch` found is added with their name and their own scope.
    """
    given = SiteEntry("", name, tag, scope, external, max_pages, render)
    added, failed = 0, False
    with acting_for(user, Settings.from_environment()) as account:
        for source in sources:
            try:
                if accept_loss:
                    _accept_loss(account, source)
                elif _holds_papers(source):
                    is_new = _follow_file(account, Path(source), given)
                    output.note(f"{'Watching' if is_new else 'Already watching'} {Path(source).absolute()}")
                    added += is_new
                elif _is_list(source):
                    watchlist = _read_list(source)
                    added += _add_list(account, watchlist, given, source)
                    failed |= bool(watchlist.refusals)
                else:
                    is_new = _add_address(account, source, given)
                    added += is_new
            except InputError as error:
                output.error(str(error))
                failed = True
    if added:
        output.note("Next, run `pubwatch check`. It notes the papers listed today; later checks report only new ones.")
    return int(failed)


def sites(*, format: SiteFormat = "table", user: UserName = None) -> None:
    """List the watched sites, and how the last check of each went."""
    with acting_for(user, Settings.from_environment()) as account:
        followed = subscriptions.list_all(account)
        print_sites(followed, format)
        if not followed:
            output.note(NO_SITES)


def remove(urls: Urls, /, *, user: UserName = None) -> int:
    """Stop watching sites, or reject researchers whom `discover --watch` found. It will not add them again."""
    failed = False
    with acting_for(user, Settings.from_environment()) as account:
        for url in urls:
            try:
                output.note(_remove(account, url))
            except InputError as error:
                output.error(str(error))
                failed = True
    return int(failed)


def _remove(user: User, url: str) -> str:
    members = []
    with suppress(InputError):  # a local file is nobody's page
        members = find_members(user, url)
    try:
        subscriptions.unfollow(user, url)
    except InputError:
        if not members:
            raise
        if not any(member.subscription for member in members):
            reject(members[0])
            return f"Rejected {url}: `pubwatch discover --watch` will pass over it."
    for member in members:
        reject(member)
    return f"No longer watching {url}"


def _holds_papers(source: str) -> bool:
    """Return whether the source is a local CV or data file. A table that could list sites must have papers in it."""
    if not os.path.lexists(source) or not Path(source).is_file() or source.lower().endswith(SPREADSHEET_SUFFIXES):
        return False
    content = Content(read_file(source), None, None, source)
    parse_page = partial(read_page, content.body, name=source)
    if document_format(content.body) or content.data_format in ("bibtex", "ris", "json"):
        read_content(content, parse_page)  # refuses a file that cannot be read
        return True
    try:
        return bool(content.data_format) and any(not item.dropped for item in read_content(content, parse_page)[1])
    except InputError:
        return False


def _accept_loss(user: User, url: str) -> None:
    found = subscriptions.find_by_url(user, url)
    for subscription in [each for each in found if each.site.lost_list] or found:
        subscriptions.accept_loss(subscription)
    output.note(f"Accepted that the main list of {url} is gone for good. Its other lists are still checked.")


def _add_address(user: User, typed: str, given: SiteEntry) -> bool:
    """Only --name renames a watched site: a name that was pasted with the address does not."""
    address = parse_address(typed)
    entry = replace(given, url=address.url, name=given.name or address.name)
    subscription, is_new = _follow(user, entry, keeps_labels=entry.name != given.name)
    output.note(f"{'Watching' if is_new else 'Already watching'} {subscription.site.url}")
    return is_new


def _follow_file(user: User, path: Path, given: SiteEntry) -> bool:
    url, tags = subscriptions.file_url(path), [tag for tag in map(plain, given.tags) if tag]
    target = subscriptions.build_target(url, None, None, None)
    return subscriptions.follow(user, url, target, researcher=plain(given.name), tags=tags)


def _is_list(source: str) -> bool:
    """A source that could be a path or a URL without a scheme is a path if that file exists."""
    if os.path.lexists(source):
        return not (Path(source).is_dir() and looks_like_url(source))
    return source == "-" or (source.lower().endswith(LIST_SUFFIXES) and not ("/" in source and looks_like_url(source)))


def _read_list(source: str) -> Watchlist:
    if source == STANDARD_INPUT:
        if sys.stdin.isatty():
            output.note("Type an address on each line, then Ctrl-D.")
        return read(sys.stdin.buffer.read(MAX_BYTES + 1), display_name(source))
    try:
        with Path(source).open("rb") as file:
            return read(file.read(MAX_BYTES + 1), source)
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}.") from None


def _add_list(user: User, watchlist: Watchlist, given: SiteEntry, source: str) -> int:
    """Follow the list's sites, report on its rows, and return the number of new sites."""
    name, entries = display_name(source), watchlist.entries
    for sentence in watchlist.notes:
        output.note(f"{name}: {sentence}")
    for row in watchlist.rows:
        if row.remark:
            who = f" ({row.name})" if row.name and row.name not in row.remark else ""
            (output.error if row.is_refused else output.warn)(f"{name}, {row.place}: {row.remark}{who}")
    added = 0
    for entry in entries:
        subscription, is_new = _follow(user, entry.completed_by(given), keeps_labels=True)
        added += is_new
        if is_new and entry.paused:
            subscriptions.set_paused(subscription, True)
        if plain(entry.name) not in ("", subscription.researcher):
            output.warn(f"{name}: {entry.url} keeps its name, {subscription.researcher}. ({entry.name})")
        for sentence in apply_marks(subscription, entry):
            output.warn(f"{name}: {sentence}")
    parts = [f"{counted(added, 'site')} added"]
    if added < len(entries):
        parts.append(f"{len(entries) - added:,} already watched")
    if watchlist.refusals:
        parts.append(f"{counted(len(watchlist.refusals), 'row')} not taken")
    output.note(f"{name}: {', '.join(parts)}.")
    return added


def _follow(user: User, entry: SiteEntry, *, keeps_labels: bool) -> tuple[Subscription, bool]:
    is_new, tags = False, [tag for tag in map(plain, entry.tags) if tag]
    if entry.scope is None and (members := find_members(user, entry.url)):
        is_new = accept(members[0])
        if chosen := members[0].subscription:  # the site that discovery chose keeps their colleagues' papers out
            entry, tags = replace(entry, url=chosen.url, scope=chosen.site.target.scope), [*chosen.tags, *tags]
    url = canonical_url(entry.url)
    site = subscriptions.build_target(url, entry.scope, entry.external, entry.max_pages, entry.render)
    is_new |= subscriptions.follow(
        user, plain(entry.url), site, researcher=plain(entry.name), tags=tags, keeps_labels=keeps_labels
    )
    return user.subscriptions.get(site__key=Site.make_key(url, entry.scope)), is_new
