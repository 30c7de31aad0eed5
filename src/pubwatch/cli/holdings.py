"""What the database holds, as tables or records: the watched sites and their publications."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from pubwatch import watchlist
from pubwatch.cli import output
from pubwatch.cli.cells import Cell, Column, Detailed
from pubwatch.cli.citations import print_citations
from pubwatch.cli.options import CitationFormat, SiteFormat
from pubwatch.formats import write
from pubwatch.service.folder import Entry
from pubwatch.service.models import Site, Subscription
from pubwatch.service.subscriptions import why_no_papers
from pubwatch.settings import MAX_PAGES

SITE_COLUMNS = (
    Column("Site", 1),
    Column("Lists", right=True),
    Column("Papers", right=True),
    Column("Last check"),
    Column("State", 1),
)
SITE_FIELDS = (
    *("site", "url", "scope", "external", "max_pages", "researcher", "tags"),
    *("state", "trouble", "notice", "lists", "publications", "why_no_papers", "checked_at", "due_at"),
)


def print_sites(
    subscriptions: Sequence[Subscription], lists: Mapping[int, int], publications: Mapping[int, int], format: SiteFormat
) -> None:
    counted = [(each, lists.get(each.site_id, 0), publications.get(each.site_id, 0)) for each in subscriptions]
    if format == "jsonl":
        output.print_records(_site_record(*site) for site in counted)
    elif format == "csv":
        output.print_document(watchlist.write_csv(SITE_FIELDS, (_site_record(*site) for site in counted)))
    elif format == "opml":
        output.print_document(watchlist.write_opml(map(_watchlist_entry, subscriptions)))
    else:
        output.print_table(SITE_COLUMNS, (_site_row(*site) for site in counted))


def print_entries(entries: Sequence[Entry], format: CitationFormat) -> None:
    if format == "table":
        print_citations([replace(entry.citation, section=_origin(entry)) for entry in entries])
    elif format == "jsonl":
        output.print_records(entry.json for entry in entries)
    else:
        output.print_document(write([entry.record for entry in entries], format))


def _site_record(subscription: Subscription, lists: int, publications: int) -> dict[str, object]:
    site = subscription.site
    return {
        "site": subscription.url,
        "url": site.url,
        "scope": site.scope or None,
        "external": site.external,
        "max_pages": site.max_pages,
        "researcher": subscription.researcher or None,
        "tags": subscription.tags,
        "state": _state(site, lists),
        "trouble": site.trouble or None,
        "notice": site.notice or None,
        "lists": lists,
        "publications": publications,
        "why_no_papers": None if publications else why_no_papers(site, lists),
        "checked_at": site.checked_at and _stamp(site.checked_at),
        "due_at": _stamp(site.due_at),
    }


def _site_row(subscription: Subscription, lists: int, publications: int) -> list[Cell]:
    site = subscription.site
    tags = ", ".join(subscription.tags)
    details = [subscription.researcher, tags and f"tags: {tags}", site.scope and f"scope: {site.scope}"]
    counts: list[Cell] = [lists, publications] if site.has_baseline else ["-", "-"]
    checked = f"{site.checked_at.astimezone():%Y-%m-%d %H:%M}" if site.checked_at else "-"
    state = Detailed(_state(site, lists), list(dict.fromkeys([site.trouble, site.notice])))
    return [Detailed(subscription.url, details), *counts, checked, state]


def _watchlist_entry(subscription: Subscription) -> watchlist.Entry:
    site = subscription.site.target
    external, budget = None if site.external else False, None if site.max_pages == MAX_PAGES else site.max_pages
    url, tags = subscription.url.replace(" ", "%20"), tuple(subscription.tags)
    return watchlist.Entry(url, subscription.researcher, tags, site.scope, external, budget)


def _state(site: Site, lists: int) -> str:
    if site.trouble:
        return "failing"
    if not site.has_baseline:
        return "not checked yet"
    return "ok" if lists else "no list found"


def _origin(entry: Entry) -> str:
    site = (entry.subscription and (entry.subscription.researcher or entry.subscription.url)) or "Starred"
    return f"{site}, first seen {entry.first_seen.astimezone():%Y-%m-%d}"


def _stamp(time: datetime) -> str:
    return time.isoformat(timespec="seconds")
