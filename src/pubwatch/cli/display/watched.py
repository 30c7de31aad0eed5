"""Prints the watched sites and their publications."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pubwatch.cli.commands.options import CitationFormat, SiteFormat
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Cell, Column, Detailed
from pubwatch.cli.display.citations import print_citations
from pubwatch.formats.writing import write_in_parts
from pubwatch.service.folder.entries import FolderEntry
from pubwatch.service.models import Subscription
from pubwatch.service.sites import watchlists
from pubwatch.service.sites.health import count_sites, site_status
from pubwatch.watchlist.labels import join_tags

SITE_COLUMNS = (
    Column("Site", 1),
    Column("Lists", right=True),
    Column("Papers", right=True),
    Column("Last check"),
    Column("State", 1),
)


def print_sites(subscriptions: Sequence[Subscription], format: SiteFormat) -> None:
    if format == "jsonl":
        output.print_records(watchlists.site_records(subscriptions))
    elif format == "csv":
        output.print_document(watchlists.as_csv(subscriptions))
    elif format == "opml":
        output.print_document(watchlists.as_opml(subscriptions))
    else:
        counts = count_sites(subscriptions)
        output.print_table(SITE_COLUMNS, (_site_row(each, *counts[each.id]) for each in subscriptions))


def print_entries(
    entries: Iterable[FolderEntry], format: CitationFormat, files: Mapping[str, Path] | None = None
) -> None:
    """Print exports as the entries come. `files` has the saved full texts by key, if any were asked for."""
    paths = {key: str(path.absolute()) for key, path in (files or {}).items()}
    if format == "table":
        citations = [replace(entry.citation, section=_origin(entry), abstract=None) for entry in entries]
        print_citations(citations, with_status=True)
    elif format == "jsonl":
        output.print_records(
            entry.json | ({} if files is None else {"file": paths.get(entry.key)}) for entry in entries
        )
    else:
        for part in write_in_parts((replace(entry.record, file=paths.get(entry.key)) for entry in entries), format):
            output.print_document(part)


def _site_row(subscription: Subscription, lists: int, publications: int) -> list[Cell]:
    site = subscription.site
    tags = join_tags(subscription.tags)
    details = [subscription.researcher, tags and f"tags: {tags}", site.scope and f"scope: {site.scope}"]
    details.append("rendered in a browser" if site.render else "")
    details.append(f"moved from {subscription.former_urls[-1]}" if subscription.former_urls else "")
    counts: list[Cell] = [lists, publications] if site.has_baseline else ["-", "-"]
    checked = f"{site.checked_at.astimezone():%Y-%m-%d %H:%M}" if site.checked_at else "-"
    state = Detailed(site_status(subscription, lists), list(dict.fromkeys([subscription.trouble, site.notice])))
    return [Detailed(subscription.current_url, details), *counts, checked, state]


def _origin(entry: FolderEntry) -> str:
    unlisted = "Added by you" if entry.row.is_added else "Starred"
    site = (entry.subscription and (entry.subscription.researcher or entry.subscription.url)) or unlisted
    return f"{site}, first seen {entry.first_seen.astimezone():%Y-%m-%d}"
