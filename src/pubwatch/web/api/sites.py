"""The sites that a user follows."""

from collections.abc import Sequence
from typing import Annotated

from django.db import transaction
from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from pubwatch.service import models
from pubwatch.service.checks import queue
from pubwatch.service.folder import entries
from pubwatch.service.sites import health, subscriptions, user_limits
from pubwatch.web.api.bodies import Body, Limit, Offset
from pubwatch.web.api.errors import responses
from pubwatch.web.api.records import Timestamp, format_time
from pubwatch.web.config import current
from pubwatch.web.ownership import current_user, own_site

router = Router(tags=["Sites"])


class Site(BaseModel):
    """A site that you follow."""

    id: int
    site: str = Field(description="Its URL as you added it.")
    url: str = Field(description="Its URL as it is fetched.")
    researcher: str | None
    tags: list[str]
    paused: bool
    render: bool = Field(description="Whether the pages that JavaScript may fill are loaded in a browser.")
    checking: bool = Field(description="Whether a check that you asked for is waiting or running.")
    state: health.SiteStatus
    trouble: str | None = Field(description="Why the last check failed, or why its main list is lost.")
    notice: str | None = Field(description="Why it has no list that can be read, where a check could tell.")
    moved_to: str | None = Field(description="The address to which it says that it has moved, if that is not followed.")
    lists: int = Field(description="How many list pages the checks have found, less those that you set aside.")
    publications: int = Field(description="How many papers of your folder are from it.")
    checked_at: Timestamp | None
    due_at: Timestamp


class Sites(BaseModel):
    count: int = Field(description="How many there are on all pages.")
    sites: list[Site]


class Wanted(BaseModel):
    tag: str = Field("", description="Only the sites with this tag.")
    limit: Limit = 50
    offset: Offset = 0


class NewSite(Body):
    url: str = Field(
        description="A home page, a publication list or an ORCID iD.", examples=["https://example.org/~li/"]
    )
    researcher: str = Field("", description="The researcher or group whose site it is.", examples=["Mei Li"])
    tags: list[str] = Field([], description="Labels to filter by.", examples=[["oceans"]])


class Changes(Body):
    researcher: str | None = Field(None, description="An empty name removes it.")
    tags: list[str] | None = Field(None, description="They replace the tags that it has.")
    paused: bool | None = Field(None, description="A paused site is not checked for you.", examples=[True])
    render: bool | None = Field(None, description="Only the operator or the site's sole follower may change it.")
    accept_loss: bool = Field(False, description="Accept that its main list is gone for good.", examples=[False])


@router.get("/sites", response=responses(200, Sites), summary="List sites", url_name="sites")
def list_sites(request: HttpRequest, wanted: Annotated[Wanted, Query(...)]) -> object:
    """In the order in which you added them."""
    user = current_user(request)
    rows = user.subscriptions.filter(part_of=None).order_by("id")
    if wanted.tag:
        rows = rows.filter(id__in=entries.subscription_ids(user, None, wanted.tag) or [])
    return {"count": rows.count(), "sites": _records(user, list(rows[wanted.offset : wanted.offset + wanted.limit]))}


@router.post("/sites", response=responses(201, Site, 422) | {200: Site}, summary="Add a site", url_name="sites")
def add_site(request: HttpRequest, new: NewSite) -> object:
    """Nothing is fetched before its first check. If you follow it already, it gains the tags, with a 200."""
    user = current_user(request)
    site, is_new = user_limits.add_site(user, new.url, current(), researcher=new.researcher, tags=new.tags)
    return Status(201 if is_new else 200, _record(site))


@router.get("/sites/{id}", response=responses(200, Site, 404), summary="Get a site", url_name="site")
def get_site(request: HttpRequest, id: int) -> object:
    """One site, and how its last check went."""
    return _record(own_site(current_user(request), id))


@router.patch("/sites/{id}", response=responses(200, Site, 404, 422), summary="Change a site", url_name="site")
def change_site(request: HttpRequest, id: int, changes: Changes) -> object:
    """Rename, tag, pause, resume or render it. What is left out stays as it is."""
    with transaction.atomic():
        site = own_site(current_user(request), id)
        subscriptions.set_name_and_tags(site, researcher=changes.researcher, tags=changes.tags)
        if changes.paused is not None:
            subscriptions.set_paused(site, changes.paused)
        if changes.render is not None:
            subscriptions.set_render(site, changes.render, current())
        if changes.accept_loss:
            subscriptions.accept_loss(site)
    return _record(site)


@router.delete("/sites/{id}", response=responses(204, None, 404), summary="Remove a site", url_name="site")
def remove_site(request: HttpRequest, id: int) -> object:
    """Its papers leave your folder, unless you starred them or another of your sites lists them."""
    subscriptions.unsubscribe(own_site(current_user(request), id))
    return Status(204, None)


@router.post("/sites/{id}/check", response=responses(202, Site, 404, 422), summary="Check a site", url_name="check")
def check_site(request: HttpRequest, id: int) -> object:
    """Queue a check. Get the site until checking is false: its publications and events are then up to date."""
    site = own_site(current_user(request), id)
    queue.request_check(site, current())
    return Status(202, _record(site))


def _record(subscription: models.Subscription) -> dict[str, object]:
    return _records(subscription.user, [subscription])[0]


def _records(user: models.User, followed: Sequence[models.Subscription]) -> list[dict[str, object]]:
    # Read this first, so that a finished check is never reported with the site's earlier state.
    checking = set(queue.pending(user).values_list("subscription", flat=True))
    ids = [each.site_id for each in followed]
    sites = models.Site.objects.in_bulk(ids)
    for each in followed:
        each.site = sites[each.site_id]
    counts = health.count_sites(followed)
    return [
        {"id": each.id, "site": each.url, "researcher": each.researcher or None, "tags": each.tags}
        | {"paused": each.is_paused, "checking": each.id in checking}
        | _status_fields(each, *counts[each.id])
        for each in followed
    ]


def _status_fields(subscription: models.Subscription, lists: int, publications: int) -> dict[str, object]:
    site = subscription.site
    return {
        "url": site.url,
        "render": site.render,
        "state": health.site_status(subscription, lists),
        "trouble": subscription.trouble or None,
        "moved_to": site.moved_to or None,
        "notice": site.notice or None,
        "lists": lists,
        "publications": publications,
        "checked_at": format_time(site.checked_at),
        "due_at": format_time(site.due_at),
    }
