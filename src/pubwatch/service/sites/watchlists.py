"""Export a user's sites, so that an import gives them back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from pubwatch import watchlist
from pubwatch.service.models import Subscription
from pubwatch.service.sites import health
from pubwatch.settings import MAX_PAGES

FIELDS = (
    *("site", "url", "scope", "external", "max_pages", "render", "researcher", "tags"),
    *("state", "trouble", "notice", "lists", "publications", "why_no_papers", "checked_at", "due_at", "moved_to"),
    *("paused", "not_lists", "marked_lists"),
)


def as_csv(followed: Sequence[Subscription]) -> str:
    """Write the coverage report. A page that is marked as a list is in its site's row."""
    records = zip(followed, site_records(followed), strict=True)
    return watchlist.write_csv(FIELDS, (record for each, record in records if not each.part_of_id))


def as_opml(followed: Sequence[Subscription]) -> str:
    marked = _marked_lists(followed)
    return watchlist.write_opml(_watchlist_entry(each, marked[each.id]) for each in followed if not each.part_of_id)


def site_records(followed: Sequence[Subscription]) -> Iterator[dict[str, object]]:
    counts, marked = health.count_sites(followed), _marked_lists(followed)
    return (_site_record(each, *counts[each.id], marked[each.id]) for each in followed)


def _marked_lists(followed: Sequence[Subscription]) -> dict[int | None, list[str]]:
    marked = defaultdict(list)
    for each in followed:
        marked[each.part_of_id].append(each.site.url)
    return marked


def _site_record(subscription: Subscription, lists: int, publications: int, marked: list[str]) -> dict[str, object]:
    site = subscription.site
    return {
        "site": subscription.url,
        "url": site.url,
        "scope": site.scope or None,
        "external": site.external,
        "max_pages": site.max_pages,
        "render": site.render,
        "researcher": subscription.researcher or None,
        "tags": subscription.tags,
        "state": health.site_status(subscription, lists),
        "trouble": subscription.trouble or None,
        "notice": site.notice or None,
        "lists": lists,
        "publications": publications,
        "why_no_papers": None if publications else health.why_no_papers(subscription, lists),
        "checked_at": site.checked_at and _format_time(site.checked_at),
        "due_at": _format_time(site.due_at),
        "moved_to": site.moved_to or None,
        "paused": subscription.is_paused,
        "not_lists": subscription.not_lists,
        "marked_lists": marked,
    }


def _watchlist_entry(subscription: Subscription, marked: list[str]) -> watchlist.SiteEntry:
    site = subscription.site.target
    external, budget = None if site.external else False, None if site.max_pages == MAX_PAGES else site.max_pages
    url, tags = subscription.current_url.replace(" ", "%20"), tuple(subscription.tags)
    options = site.scope, external, budget, site.render or None, subscription.is_paused
    marks = tuple(subscription.not_lists), tuple(marked)
    return watchlist.SiteEntry(url, subscription.researcher, tags, *options, *marks)


def _format_time(time: datetime) -> str:
    return time.isoformat(timespec="seconds")
