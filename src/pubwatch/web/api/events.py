"""What has changed on a user's sites, for a client that polls."""

from typing import Annotated, Literal

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from pubwatch.formats import as_record
from pubwatch.service import models
from pubwatch.service.folder import events as folder_events
from pubwatch.web.api.bodies import MAX_INTEGER, Limit
from pubwatch.web.api.errors import responses
from pubwatch.web.api.records import Citation, Id, Timestamp, format_time
from pubwatch.web.ownership import current_user

router = Router(tags=["Events"])


class Paper(Citation):
    """A paper as its site or an index gave it at the time of an event, with your corrections."""

    id: Id


class Event(BaseModel):
    """A change on one site. A paper is new once, however many of your sites add it."""

    id: int
    event: Literal["new", "updated", "removed", "failing", "recovered", "moved"]
    at: Timestamp
    site: str = Field(description="Its URL as you added it.")
    site_id: int
    detail: str | None = Field(
        description="For an update, published or retitled. For a failing site, the cause. For a move, the new address."
    )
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
    """The oldest come first. Each site's begin when you began to follow it, and omit hidden and doubtful items."""
    user = current_user(request)
    # The cursor relies on ids increasing in commit order.
    ids = list(
        folder_events.select(user)
        .filter(id__gt=wanted.after)
        .order_by("id")
        .values_list("id", flat=True)[: wanted.limit + 1]
    )
    events = list(models.Event.objects.filter(id__in=ids[: wanted.limit]).order_by("id"))
    sites = {each.site_id: each for each in user.subscriptions.filter(site__in={event.site_id for event in events})}
    papers = {id_: paper for id_, paper in folder_events.load(user, events).items() if paper.is_shown}
    records = [
        _record(event, site, papers.get(event.id))
        for event in events
        if (site := sites.get(event.site_id)) and (event.id in papers or not event.publication_id)
    ]
    return {"events": records, "cursor": events[-1].id if events else wanted.after, "more": len(ids) > wanted.limit}


def _record(
    event: models.Event, site: models.Subscription, paper: folder_events.PaperEvent | None
) -> dict[str, object]:
    return {
        "id": event.id,
        "event": (paper or event).kind,
        "at": format_time(event.at),
        "site": site.url,
        "site_id": site.id,
        "detail": (paper or event).detail or None,
        "publication": paper and {"id": str(paper.row.shown_id), **as_record(paper.citation)},
    }
