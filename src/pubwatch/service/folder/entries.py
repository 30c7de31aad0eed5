"""Query a user's folder, which has one entry for each publication on their sites, with their edits applied."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import islice
from typing import Literal, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from pubwatch.citations import Citation
from pubwatch.formats import Record, as_record
from pubwatch.formats.confidence import ANY_CONFIDENCE, ConfidenceRange
from pubwatch.identity import merge
from pubwatch.service import models
from pubwatch.service.db.codec import from_json, to_json
from pubwatch.text.search import parse_query

Tab = Literal["all", "new", "unread", "starred", "hidden"]
CONDITIONS: dict[Tab, dict[str, bool]] = {
    "all": {},
    "new": {"announced_at__isnull": False},
    "unread": {"is_read": False},
    "starred": {"is_starred": True},
    "hidden": {"is_hidden": True},
}
BATCH_SIZE = 500


class SiteCitation(NamedTuple):
    row: models.Citation
    subscription: models.Subscription


@dataclass(frozen=True, slots=True)
class FolderEntry:
    #: The database row, with the user's marks and edits.
    row: models.Entry
    key: str
    #: The best of its citations on the followed sites, with the user's edits.
    citation: Citation
    #: The first followed site that listed it. None for a starred paper whose sites are no longer followed.
    subscription: models.Subscription | None
    #: Whether any followed site still lists it.
    listed: bool

    @property
    def id(self) -> UUID:
        return self.row.publication_id

    @property
    def first_seen(self) -> datetime:
        return self.row.first_seen

    @property
    def record(self) -> Record:
        """The entry as an export record."""
        site, researcher = (self.subscription.url, self.subscription.researcher) if self.subscription else (None, None)
        first_seen = self.first_seen.isoformat(timespec="seconds")
        return Record(self.citation, self.key, str(self.id), site, researcher or self.citation.owner, first_seen)

    @property
    def json(self) -> dict[str, object]:
        record = self.record
        origin = {"site": record.site, "researcher": record.researcher, "first_seen": record.first_seen}
        return {"id": record.id, "key": record.key, **as_record(self.citation), **origin, "listed": self.listed}


@dataclass(frozen=True, slots=True)
class EntryFilter:
    """A filter on entries. `since` and `until` are inclusive, and apply to the local date first seen."""

    years: range | None = None
    since: date | None = None
    until: date | None = None
    confidences: ConfidenceRange = ANY_CONFIDENCE

    def admits(self, entry: FolderEntry) -> bool:
        return (
            (self.years is None or (entry.citation.year or -1) in self.years)
            and (self.since or date.min) <= entry.first_seen.astimezone().date() <= (self.until or date.max)
            and self.confidences.admit(entry.citation)
        )


def select(
    user: models.User,
    shown: Tab = "all",
    *,
    query: str = "",
    subscriptions: Collection[int] | None = None,
    year: int | None = None,
) -> QuerySet[models.Entry]:
    """Return matching rows: new papers, latest first, then the rest by year. `subscriptions` are ids, or None."""
    rows = models.Entry.objects.filter(user=user, is_present=True, **{"is_hidden": False} | CONDITIONS[shown])
    for term in parse_query(query):
        rows = rows.filter(words__contains=term)
    if subscriptions is not None:
        rows = rows.filter(_listed_on(subscriptions, user))
    return (rows.filter(year=year) if year else rows).order_by("-rank", "id")


def _listed_on(chosen: Collection[int], user: models.User) -> Q:
    """Filter by subscription. If most sites are selected, exclude the others instead: that query is faster."""
    listings, others = models.Listing.objects, set(user.subscriptions.values_list("id", flat=True)) - set(chosen)
    if len(chosen) <= len(others):
        return Q(id__in=listings.filter(subscription__in=chosen).values("entry"))
    also_chosen = listings.filter(entry=OuterRef("entry")).exclude(subscription__in=others)
    only_elsewhere = listings.filter(~Exists(also_chosen), subscription__in=others).values("entry")
    is_listed = Q(is_starred=False) | Exists(
        listings.filter(entry=OuterRef("id"))
    )  # a starred entry may have no listing
    return is_listed & ~Q(id__in=only_elsewhere)


def pageable_ids(rows: QuerySet[models.Entry], *, is_searched: bool) -> list[int] | QuerySet[models.Entry, int]:
    """Return the ids for counting and slicing. A search is slow, so it runs once and loads all its ids."""
    ids = rows.values_list("id", flat=True)
    return list(ids) if is_searched else ids


def subscription_ids(user: models.User, site_id: int | None = None, tag: str = "") -> list[int] | None:
    """Return the ids of the matching subscriptions and their marked lists, or None if there is no filter."""
    if site_id is None and not tag:
        return None
    return [
        id_
        for id_, part_of, tags in user.subscriptions.values_list("id", "part_of", "tags")
        if (site_id is None or site_id in (id_, part_of)) and (not tag or tag.casefold() in map(str.casefold, tags))
    ]


def list_entries(user: models.User, subscriptions: Collection[int] | None = None) -> list[FolderEntry]:
    """Return the entries, sorted by the time first seen and then by year, latest first."""
    found = iter_entries(select(user, subscriptions=subscriptions))
    return sorted(found, key=lambda entry: (entry.first_seen, entry.citation.year or 0), reverse=True)


def iter_entries(rows: QuerySet[models.Entry]) -> Iterator[FolderEntry]:
    """Yield the entries in batches, to limit memory use."""
    ids = iter(list(rows.values_list("id", flat=True)))
    while some := list(islice(ids, BATCH_SIZE)):
        yield from load_by_ids(some)


def load_by_ids(ids: Sequence[int]) -> list[FolderEntry]:
    """Return the entries with these row ids, in the same order."""
    rows = models.Entry.objects.in_bulk(ids)
    return load([rows[id_] for id_ in ids if id_ in rows])


def load(rows: Sequence[models.Entry]) -> list[FolderEntry]:
    """Load the entries for one user's rows, in three queries."""
    if not rows:
        return []
    publications = [row.publication_id for row in rows]
    keys = dict(models.Publication.objects.filter(id__in=publications).values_list("id", "key"))
    by_publication = site_citations(rows[0].user_id, publications)
    found = []
    for row in rows:
        seen = by_publication.get(row.publication_id, [])
        first, listed = seen[0].subscription if seen else None, any(each.row.listed for each in seen)
        found.append(FolderEntry(row, keys[row.publication_id], best_citation(row, seen), first, listed))
    return found


def site_citations(user_id: int, publications: Sequence[UUID]) -> dict[UUID, list[SiteCitation]]:
    """Return each publication's citations on the user's sites, earliest first, except on excluded pages."""
    rows = list(models.Citation.objects.filter(publication__in=publications).order_by("first_seen", "id"))
    followed = models.Subscription.objects.filter(user=user_id, site__in={row.site_id for row in rows})
    by_site, found = {each.site_id: each for each in followed}, defaultdict(list)
    for row in rows:
        if (subscription := by_site.get(row.site_id)) and row.data.get("source") not in subscription.not_lists:
            found[row.publication_id].append(SiteCitation(row, subscription))
    return dict(found)


def best_citation(row: models.Entry, seen: Sequence[SiteCitation]) -> Citation:
    rows = [each.row for each in seen]
    listed = [each for each in rows if each.listed] or rows[-1:]
    return apply_edits(merge([each.printed for each in listed]) if rows else from_json(Citation, row.kept or {}), row)


def apply_edits(citation: Citation, row: models.Entry) -> Citation:
    """Apply the user's edits. An edited citation gets full confidence, so it needs no review."""
    return replace(from_json(Citation, to_json(citation) | row.edits), confidence=1.0) if row.edits else citation
