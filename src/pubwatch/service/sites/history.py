"""A site's pages, and its events since the user began to follow it.

A `family` is a subscription followed by the subscriptions to the pages that its user has marked as lists.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from pubwatch.citations import Citation
from pubwatch.service.folder import entries
from pubwatch.service.models import Event, Listing, Page, Subscription, User


class PageOverview(NamedTuple):
    url: str
    #: "dedicated" or "mixed" for a list, else empty.
    kind: str
    reasons: list[str]
    items: int
    missing_since: datetime | None
    #: How many items were left out as other people's papers.
    others: int


class EditedEvent(NamedTuple):
    event: Event
    #: The event's citation, with the user's edits.
    paper: Citation | None


def list_pages(family: Sequence[Subscription]) -> dict[int, list[PageOverview]]:
    """Return the pages by subscription id, without loading their links and content, which are large."""
    pages: dict[int, list[PageOverview]] = {each.site_id: [] for each in family}
    rows = Page.objects.filter(site__in=pages).order_by("url")
    for site, url, index, verdict, unfiltered, missing in rows.values_list(
        "site", "url", "index", "data__verdict", "data__extraction__unfiltered", "missing_since"
    ):
        items, read = (
            sum(len(block["citations"]) for block in each["blocks"]) for each in (verdict, unfiltered or verdict)
        )
        pages[site].append(PageOverview(url, index, verdict["reasons"], items, missing, read - items))
    return {each.id: pages[each.site_id] for each in family}


def list_events(family: Sequence[Subscription]) -> QuerySet[Event]:
    """Return the events, latest first, except for papers that are hidden or only on excluded pages."""
    shown = Listing.objects.filter(
        subscription__in=family,
        entry__user=family[0].user_id,
        entry__publication=OuterRef("publication"),
        entry__is_hidden=False,
    )
    since = Event.objects.filter(site__subscriptions__in=family, site__subscriptions__added_at__lte=F("at"))
    return since.filter(Q(publication=None) | Exists(shown)).order_by("-at", "id")


def apply_edits(user: User, events: Sequence[Event]) -> list[EditedEvent]:
    stored = user.entries.filter(publication__in=[event.publication_id for event in events])
    rows = {row.publication_id: row for row in stored}
    found = []
    for event in events:
        paper, row = event.citation, rows.get(event.publication_id) if event.publication_id else None
        found.append(EditedEvent(event, entries.apply_edits(paper, row) if paper and row else paper))
    return found
