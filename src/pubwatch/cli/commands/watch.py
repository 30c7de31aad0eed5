"""The commands that manage the watched sites: add, sites and remove."""

import os
import sys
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
from pubwatch.service.models import User
from pubwatch.service.sites.departments import accept, find_members, reject
from pubwatch.service.sites.health import list_counts, publication_counts
from pubwatch.service.sites.subscriptions import build_target, follow, list_all, unfollow, unsubscribe
from pubwatch.settings import Settings
from pubwatch.sources import STANDARD_INPUT, Content, display_name, read_file
from pubwatch.watchlist import MAX_BYTES, SiteEntry, Watchlist, read

Urls = Annotated[list[str], Parameter(name="URL", help="The address of a site.")]
Sources = Annotated[
    list[str],
    Parameter(
        name="SOURCE",
        allow_leading_hyphen=True,
        validator=refuse_options,
        help="A URL, a CV or data file of papers, a file of sites as text, CSV or OPML, or - for standard input.",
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
                if _holds_papers(source):
                    is_new = _follow_file(account, Path(source), given)
                    output.note(f"{'Watching' if is_new else 'Already watching'} {Path(source).absolute()}")
                    added += is_new
                elif _is_list(source):
                    watchlist = _read_list(source)
                    added += _add_list(account, watchlist, given, source)
                    failed |= bool(watchlist.refusals)
                else:
                    is_new = _follow(account, replace(given, url=source), keeps_tags=False)
                    output.note(f"{'Watching' if is_new else 'Already watching'} {canonical_url(source)}")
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
        subscriptions = list_all(account)
        print_sites(subscriptions, list_counts(account), publication_counts(account), format)
        if not subscriptions:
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
    for subscription in list_all(user):
        if subscription.site.url.startswith("file:") and subscription.site.url in (url, _file_url(Path(url))):
            unsubscribe(subscription)
            return f"No longer watching {url}"
    members = find_members(user, url)
    try:
        unfollow(user, url)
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


def _file_url(path: Path) -> str:
    return (path.parent.resolve() / path.name).as_uri()


def _follow_file(user: User, path: Path, given: SiteEntry) -> bool:
    url, tags = _file_url(path), [tag for tag in map(plain, given.tags) if tag]
    return follow(user, url, build_target(url, None, None, None), researcher=plain(given.name), tags=tags)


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
    for line, sentence in watchlist.warnings:
        output.warn(f"{name}, line {line}: {sentence}")
    for line, sentence in watchlist.refusals:
        output.error(f"{name}, line {line}: {sentence}")
    added = sum(_follow(user, entry.completed_by(given), keeps_tags=True) for entry in entries)
    parts = [f"{counted(added, 'site')} added"]
    if added < len(entries):
        parts.append(f"{len(entries) - added:,} already watched")
    if watchlist.refusals:
        parts.append(f"{counted(len(watchlist.refusals), 'row')} not taken")
    output.note(f"{name}: {', '.join(parts)}.")
    return added


def _follow(user: User, entry: SiteEntry, *, keeps_tags: bool) -> bool:
    is_new = False
    if entry.scope is None and (members := find_members(user, entry.url)):
        is_new, keeps_tags = accept(members[0]), True
        if chosen := members[0].subscription:  # the site that discovery chose keeps their colleagues' papers out
            entry = replace(entry, url=chosen.url, scope=chosen.site.target.scope)
    site = build_target(canonical_url(entry.url), entry.scope, entry.external, entry.max_pages, entry.render)
    tags = [tag for tag in map(plain, entry.tags) if tag]
    return (
        follow(user, plain(entry.url), site, researcher=plain(entry.name), tags=tags, keeps_tags=keeps_tags) or is_new
    )
