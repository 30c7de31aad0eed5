"""What has changed on a user's sites, for a client that polls."""

from typing import Annotated, Literal

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from pubwatch.formats import as_record
from pubwatch.service import models
from pubwatch.service.folder import entries
from pubwatch.web.api.bodies import MAX_INTEGER, Limit
from pubwatch.web.api.errors import responses
from pubwatch.web.api.records import Citation, Id, Timestamp, format_time
from pubwatch.web.ownership import current_user

router = Router(tags=["Events"])


class Paper(Citation):
    """A paper as its site printed it at the time of an event, with your corrections."""

    id: Id


class Event(BaseModel):
    """A change on one site. A paper that two sites add gives two events, with the same publication id."""

    id: int
    event: Literal["new", "updated", "removed", "failing", "recovered"]
    at: Timestamp
    site: str = Field(description="Its URL as you added it.")
    site_id: int
    detail: str | None = Field(description="For an update, published or retitled. For a failing site, the cause.")
    publication: Paper | None


class Events(BaseModel):
    events: list[Event]
    cursor: int = Field(description="Send it as after in your next call.")
    more: bool = Field(description="Whether more events are waiting already.")


class Wanted(BaseModel):
    after: int = Field(0, ge=0, le=MAX_INTEGER, description="The cursor from your last call.")
    limit: Limit = 100


@router.get("/events", response=responses(200, Events), summary="List events", url_name="events")
def list_events(request: HttpRequest, wanted: Annotated[Wanted, Query(...)]) -> object:
    """The oldest come first. Each site's begin when you began to follow it, and leave out the papers that you hid."""
    user = current_user(request)
    ids = list(_events_for(user).filter(id__gt=wanted.after).values_list("id", flat=True)[: wanted.limit + 1])
    events = list(models.Event.objects.filter(id__in=ids[: wanted.limit]).order_by("id"))
    sites = {each.site_id: each for each in user.subscriptions.filter(site__in={event.site_id for event in events})}
    stored = user.entries.filter(publication__in={event.publication_id for event in events})
    rows = {row.publication_id: row for row in stored}
    records = [
        _record(event, site, rows.get(event.publication_id) if event.publication_id else None)
        for event in events
        if (site := sites.get(event.site_id))  # unless it has just been removed
    ]
    return {"events": records, "cursor": events[-1].id if events else wanted.after, "more": len(ids) > wanted.limit}


def _events_for(user: models.User) -> QuerySet[models.Event]:
    """Return the user's events by id. The cursor relies on ids increasing in commit order."""
    followed = user.subscriptions.filter(site=OuterRef("site"), added_at__lte=OuterRef("at"))
    # A paper that appears only on an excluded page has no listing for that site.
    shown = user.entries.filter(
        publication=OuterRef("publication"), is_hidden=False, listings__subscription__site=OuterRef("site")
    )
    return models.Event.objects.filter(Exists(followed), Q(publication=None) | Exists(shown)).order_by("id")


def _record(event: models.Event, site: models.Subscription, row: models.Entry | None) -> dict[str, object]:
    paper = None
    if row and (citation := event.citation):
        paper = {"id": str(row.publication_id), **as_record(entries.apply_edits(citation, row))}
    return {
        "id": event.id,
        "event": event.kind,
        "at": format_time(event.at),
        "site": site.url,
        "site_id": site.id,
        "detail": event.detail or None,
        "publication": paper,
    }
