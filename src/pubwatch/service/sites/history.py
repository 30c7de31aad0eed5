"""What a user may see of one site: its pages, and its events since they began to follow it.

A `family` is a subscription, followed by those to the pages that its user has marked as its lists.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from pubwatch.citations import Citation
from pubwatch.service.folder import entries as folder
from pubwatch.service.models import Event, Listing, Page, Subscription, User


class SeenPage(NamedTuple):
    url: str
    #: "dedicated" or "mixed" for a list, else empty.
    kind: str
    reasons: list[str]
    items: int
    missing_since: datetime | None


class Happening(NamedTuple):
    event: Event
    #: With the user's edits.
    paper: Citation | None


def pages_of(family: Sequence[Subscription]) -> dict[int, list[SeenPage]]:
    """By the id of each subscription. A page's links and content, which are most of it, stay in the database."""
    pages: dict[int, list[SeenPage]] = {each.site_id: [] for each in family}
    rows = Page.objects.filter(site__in=pages).order_by("url")
    for site, url, index, verdict, missing in rows.values_list(
        "site", "url", "index", "data__verdict", "missing_since"
    ):
        items = sum(len(block["citations"]) for block in verdict["blocks"])
        pages[site].append(SeenPage(url, index, verdict["reasons"], items, missing))
    return {each.id: pages[each.site_id] for each in family}


def events_of(family: Sequence[Subscription]) -> QuerySet[Event]:
    """The latest first, without papers that are hidden or only on pages that were set aside."""
    shown = Listing.objects.filter(
        subscription__in=family,
        entry__user=family[0].user_id,
        entry__publication=OuterRef("publication"),
        entry__is_hidden=False,
    )
    since = Event.objects.filter(site__subscriptions__in=family, site__subscriptions__added_at__lte=F("at"))
    return since.filter(Q(publication=None) | Exists(shown)).order_by("-at", "id")


def happenings(user: User, events: Sequence[Event]) -> list[Happening]:
    entries = user.entries.filter(publication__in=[event.publication_id for event in events])
    rows = {row.publication_id: row for row in entries}
    found = []
    for event in events:
        paper, row = event.citation, rows.get(event.publication_id) if event.publication_id else None
        found.append(Happening(event, folder.edited(paper, row) if paper and row else paper))
    return found
