"""A site's pages, and its events since the user began to follow it.

A `family` is a subscription followed by the subscriptions to the pages that its user has marked as lists.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from pubwatch.citations import Citation
from pubwatch.service.folder import events as folder_events
from pubwatch.service.models import Event, Page, Subscription, User


class PageOverview(NamedTuple):
    url: str
    #: "dedicated" or "mixed" for a list, else empty.
    kind: str
    reasons: list[str]
    items: int
    missing_since: datetime | None
    #: How many items were left out as other people's papers.
    others: int


class HistoryLine(NamedTuple):
    at: datetime
    kind: str
    detail: str
    #: The event's citation, with the user's edits.
    paper: Citation | None = None
    paper_id: UUID | None = None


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
    """Return the events that the user may see, latest first."""
    return folder_events.select(family[0].user).filter(site__subscriptions__in=family).order_by("-at", "id")


def describe_events(user: User, events: Sequence[Event]) -> list[HistoryLine]:
    papers, lines = folder_events.load(user, events), []
    for event in events:
        if not event.publication_id:
            lines.append(HistoryLine(event.at, event.kind, event.detail))
        elif (paper := papers.get(event.id)) and paper.is_shown:
            lines.append(HistoryLine(event.at, paper.kind, paper.detail, paper.citation, paper.row.shown_id))
    return lines
