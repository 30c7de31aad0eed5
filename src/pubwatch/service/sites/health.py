"""How a user's sites stand. The pages that they have marked as lists count with their site."""

from collections import Counter
from collections.abc import Collection
from typing import Literal, NamedTuple

from django.db.models import Count, Q
from django.db.models.functions import Coalesce

from pubwatch.service.models import Citation, Listing, Page, Site, Subscription, User

State = Literal["ok", "failing", "no list found", "not checked yet", "paused"]


class Health(NamedTuple):
    """As much of a site as it takes to find it among thousands."""

    id: int
    url: str
    researcher: str
    tags: list[str]
    state: State
    lists: int


def state_of(subscription: Subscription, lists: int) -> State:
    return _state(subscription.is_paused, subscription.site.trouble, subscription.site.has_baseline, lists)


def overview(user: User) -> list[Health]:
    """All the user's sites, in two queries."""
    fields = ("id", "part_of", "url", "researcher", "tags", "not_lists", "is_paused")
    rows = list(user.subscriptions.values_list(*fields, "site", "site__trouble", "site__has_baseline", named=True))
    by_site, lists = {row.site: row for row in rows}, Counter[int]()
    pages = Page.objects.filter(site__in=user.subscriptions.values("site")).exclude(index="")
    for site, url in pages.values_list("site", "url"):
        if (row := by_site.get(site)) and url not in row.not_lists:
            lists[row.part_of or row.id] += 1
    troubles = {row.part_of or row.id: row.site__trouble for row in rows if row.site__trouble}
    found = []
    for row in (row for row in rows if not row.part_of):
        state = _state(row.is_paused, troubles.get(row.id, ""), row.site__has_baseline, lists[row.id])
        found.append(Health(row.id, row.url, row.researcher, row.tags, state, lists[row.id]))
    return found


def paper_counts(ids: Collection[int]) -> dict[int, int]:
    """How many papers the folder shows for each of these subscriptions."""
    families = Subscription.objects.filter(Q(id__in=ids) | Q(part_of__in=ids))
    listings = Listing.objects.filter(subscription__in=families, entry__is_hidden=False)
    by_site = listings.values_list(Coalesce("subscription__part_of", "subscription"))
    return dict(by_site.annotate(Count("entry", distinct=True)))


def _state(is_paused: bool, trouble: str, has_baseline: bool, lists: int) -> State:
    if is_paused:
        return "paused"
    if trouble:
        return "failing"
    if not has_baseline:
        return "not checked yet"
    return "ok" if lists else "no list found"


def list_counts(user: User) -> dict[int, int]:
    """How many lists each of the user's sites has, by the site's id."""
    lists = Page.objects.filter(site__subscriptions__user=user).exclude(index="")
    return dict(lists.values_list("site").annotate(Count("id")))


def publication_counts(user: User) -> dict[int, int]:
    """How many publications each of the user's sites lists, by the site's id."""
    listed = Citation.objects.filter(site__subscriptions__user=user, listed=True)
    return dict(listed.values_list("site").annotate(Count("publication", distinct=True)))


def why_no_papers(site: Site, lists: int) -> str:
    """A sentence for a site that has this many lists and no publications."""
    if site.trouble:
        return site.notice or f"The last check failed: {site.trouble}"
    if not site.has_baseline:
        return "The site has not been checked yet."
    if lists:
        return "The site has a publication list, but no paper could be read from it."
    if site.notice:
        return site.notice
    if site.unread:
        return f"No publication list was found, but {site.unread[0]} could not be fetched."
    return f"No publication list was found on {'the page' if site.scope in ('page', 'list') else 'the site'}."
