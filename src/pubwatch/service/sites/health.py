"""The status of a user's sites. Pages that the user has marked as lists count as part of their site."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from django.db.models import BooleanField, Count, ExpressionWrapper, Q, QuerySet
from django.db.models.functions import Coalesce

from pubwatch.service.display_text import pluralize
from pubwatch.service.models import Credit, Listing, Page, Subscription, User
from pubwatch.service.models.sites import is_among

SiteStatus = Literal["ok", "failing", "main list lost", "no list found", "not checked yet", "paused"]


class SiteSummary(NamedTuple):
    """The fields that the table of sites filters and sorts by."""

    id: int
    url: str
    researcher: str
    tags: list[str]
    state: SiteStatus
    lists: int


class Counts(NamedTuple):
    """What a site gives to its follower's folder."""

    lists: int
    papers: int


def site_status(subscription: Subscription, lists: int) -> SiteStatus:
    site = subscription.site
    is_lost = bool(site.lost_list) and not subscription.accepts_loss
    return _status(subscription.is_paused, site.trouble, site.has_baseline, lists, is_lost=is_lost)


def summarize_sites(user: User) -> list[SiteSummary]:
    """Return a summary of each of the user's sites, in two queries."""
    fields = ("id", "part_of", "url", "researcher", "tags", "not_lists", "is_paused", "is_lost")
    is_lost = ExpressionWrapper(Q(accepts_loss=False, site__lost_list__isnull=False), BooleanField())
    followed = user.subscriptions.annotate(is_lost=is_lost)
    rows = list(followed.values_list(*fields, "site", "site__trouble", "site__has_baseline", named=True))
    by_site, lists = {row.site: row for row in rows}, Counter[int]()
    pages = Page.objects.filter(site__in=user.subscriptions.values("site")).exclude(index="")
    for site, url in pages.values_list("site", "url"):
        if (row := by_site.get(site)) and not is_among(url, row.not_lists):
            lists[row.part_of or row.id] += 1
    errors = {row.part_of or row.id: row.site__trouble for row in rows if row.site__trouble}
    found = []
    for row in (row for row in rows if not row.part_of):
        state = _status(
            row.is_paused, errors.get(row.id, ""), row.site__has_baseline, lists[row.id], is_lost=row.is_lost
        )
        found.append(SiteSummary(row.id, row.url, row.researcher, row.tags, state, lists[row.id]))
    return found


def paper_counts(ids: Collection[int]) -> dict[int, int]:
    """Return the number of papers in the folder for each of these subscription ids."""
    families = Subscription.objects.filter(Q(id__in=ids) | Q(part_of__in=ids))
    listings = _shown_listings().filter(subscription__in=families)
    by_site = listings.values_list(Coalesce("subscription__part_of", "subscription"))
    return dict(by_site.annotate(Count("entry", distinct=True)))


def _status(is_paused: bool, error: str, has_baseline: bool, lists: int, *, is_lost: bool) -> SiteStatus:
    if is_paused:
        return "paused"
    if error:
        return "failing"
    if not has_baseline:
        return "not checked yet"
    if is_lost:
        return "main list lost"
    return "ok" if lists else "no list found"


def count_sites(followed: Sequence[Subscription]) -> dict[int, Counts]:
    """Count lists and papers by subscription id, as the folder does. A site's counts include its marked lists."""
    ids = [each.id for each in followed]
    families = Subscription.objects.filter(Q(id__in=ids) | Q(part_of__in=ids), site__pages__index__gt="")
    lists = Counter[int | None]()
    for id_, parent, not_lists, url in families.values_list("id", "part_of", "not_lists", "site__pages__url"):
        lists.update([] if is_among(url, not_lists) else [id_, parent])
    parts = _shown_listings().filter(subscription__in=[each.id for each in followed if each.part_of_id])
    papers = paper_counts(ids) | dict(parts.values_list("subscription").annotate(Count("entry")))
    return {id_: Counts(lists[id_], papers.get(id_, 0)) for id_ in ids}


def _shown_listings() -> QuerySet[Listing]:
    return Listing.objects.filter(entry__is_hidden=False, entry__is_doubtful=False)


def why_no_papers(subscription: Subscription, lists: int) -> str:
    """Explain why a site with this many lists gives the folder no papers."""
    site = subscription.site
    if site.trouble:
        return site.notice or f"The last check failed: {site.trouble}"
    if not site.has_baseline:
        return "The site has not been checked yet."
    if subscription.not_lists or subscription.listings.exists():
        return "You have hidden or set aside all that was found."
    if lists:
        return "The site has a publication list, but no paper could be read from it."
    if site.notice:
        return site.notice
    if site.unread:
        return f"No publication list was found, but {site.unread[0]} could not be fetched."
    sentence = f"No publication list was found on {'the page' if site.scope in ('page', 'list') else 'the site'}."
    credits = Credit.objects.filter(state=Credit.State.CREDITED, entry__is_present=True, entry__is_hidden=False)
    if subscription.person_id and (count := credits.filter(researcher=subscription.person_id).count()):
        return f"{sentence} Other lists give its researcher {pluralize(count, 'paper')}."
    return sentence
