"""How a user's sites stand. The pages that they have marked as lists count with their site."""

from collections import Counter
from collections.abc import Collection
from typing import Literal, NamedTuple

from django.db.models import Count, Q
from django.db.models.functions import Coalesce

from pubwatch.service.models import Listing, Page, Subscription, User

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
