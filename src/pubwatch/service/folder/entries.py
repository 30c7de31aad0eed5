"""A user's folder: each publication of the sites that they follow, once, as they have corrected it."""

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
from pubwatch.formats.confidence import EVERY_CONFIDENCE, Confidences
from pubwatch.identity import merge
from pubwatch.service import models
from pubwatch.service.db.codec import from_json, to_json
from pubwatch.text.search import terms_of

Shown = Literal["all", "new", "unread", "starred", "hidden"]
CONDITIONS: dict[Shown, dict[str, bool]] = {
    "all": {},
    "new": {"announced_at__isnull": False},
    "unread": {"is_read": False},
    "starred": {"is_starred": True},
    "hidden": {"is_hidden": True},
}
ENTRIES_AT_ONCE = 500


class Sighting(NamedTuple):
    row: models.Citation
    subscription: models.Subscription


@dataclass(frozen=True, slots=True)
class Entry:
    #: What the user has done with it.
    row: models.Entry
    key: str
    #: The best of its citations on the followed sites, with the user's edits.
    citation: Citation
    #: The first followed site that listed it. None for a starred paper that has outlasted its sites.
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
        """For an export."""
        site, researcher = (self.subscription.url, self.subscription.researcher) if self.subscription else (None, None)
        first_seen = self.first_seen.isoformat(timespec="seconds")
        return Record(self.citation, self.key, str(self.id), site, researcher or self.citation.owner, first_seen)

    @property
    def json(self) -> dict[str, object]:
        record = self.record
        origin = {"site": record.site, "researcher": record.researcher, "first_seen": record.first_seen}
        return {"id": record.id, "key": record.key, **as_record(self.citation), **origin, "listed": self.listed}


@dataclass(frozen=True, slots=True)
class Filter:
    """Which entries are wanted. Dates are those first seen, in local time, and both ends count."""

    years: range | None = None
    since: date | None = None
    until: date | None = None
    confidences: Confidences = EVERY_CONFIDENCE

    def admits(self, entry: Entry) -> bool:
        return (
            (self.years is None or (entry.citation.year or -1) in self.years)
            and (self.since or date.min) <= entry.first_seen.astimezone().date() <= (self.until or date.max)
            and self.confidences.admit(entry.citation)
        )


def select(
    user: models.User,
    shown: Shown = "all",
    *,
    query: str = "",
    subscriptions: Collection[int] | None = None,
    year: int | None = None,
) -> QuerySet[models.Entry]:
    """New papers first, the latest on top; then the others by year. `subscriptions` are ids, and None means any."""
    rows = models.Entry.objects.filter(user=user, is_present=True, **{"is_hidden": False} | CONDITIONS[shown])
    for term in terms_of(query):
        rows = rows.filter(words__contains=term)
    if subscriptions is not None:
        rows = rows.filter(_listed_on(subscriptions, user))
    return (rows.filter(year=year) if year else rows).order_by("-rank", "id")


def _listed_on(chosen: Collection[int], user: models.User) -> Q:
    """The time goes into gathering listings, so for most of a user's sites it gathers those of the rest."""
    listings, others = models.Listing.objects, set(user.subscriptions.values_list("id", flat=True)) - set(chosen)
    if len(chosen) <= len(others):
        return Q(id__in=listings.filter(subscription__in=chosen).values("entry"))
    also_chosen = listings.filter(entry=OuterRef("entry")).exclude(subscription__in=others)
    only_elsewhere = listings.filter(~Exists(also_chosen), subscription__in=others).values("entry")
    is_listed = Q(is_starred=False) | Exists(listings.filter(entry=OuterRef("id")))  # a star may have outlasted them
    return is_listed & ~Q(id__in=only_elsewhere)


def ids_of(rows: QuerySet[models.Entry], *, is_searched: bool) -> list[int] | QuerySet[models.Entry, int]:
    """To count and to slice. A search is slow, so it is made once and for all its ids."""
    ids = rows.values_list("id", flat=True)
    if not is_searched:
        return ids
    # As bare rows, which for a whole folder is several times quicker than through the query set.
    return [row[0] for chunk in ids.query.get_compiler(ids.db).execute_sql() or () for row in chunk]


def sites_of(user: models.User, site_id: int | None = None, tag: str = "") -> list[int] | None:
    """The ids of the subscriptions that a filter means, with the pages marked as their lists. None for no filter."""
    if site_id is None and not tag:
        return None
    return [
        id_
        for id_, part_of, tags in user.subscriptions.values_list("id", "part_of", "tags")
        if (site_id is None or site_id in (id_, part_of)) and (not tag or tag.casefold() in map(str.casefold, tags))
    ]


def entries(user: models.User, subscriptions: Collection[int] | None = None) -> list[Entry]:
    """The last found first, and then the latest year."""
    found = every_entry(select(user, subscriptions=subscriptions))
    return sorted(found, key=lambda entry: (entry.first_seen, entry.citation.year or 0), reverse=True)


def every_entry(rows: QuerySet[models.Entry]) -> Iterator[Entry]:
    """However many there are, few are in memory."""
    ids = iter(list(rows.values_list("id", flat=True)))
    while some := list(islice(ids, ENTRIES_AT_ONCE)):
        yield from entries_numbered(some)


def entries_numbered(ids: Sequence[int]) -> list[Entry]:
    """The entries whose rows have these ids, in that order."""
    rows = models.Entry.objects.in_bulk(ids)
    return entries_of([rows[id_] for id_ in ids if id_ in rows])


def entries_of(rows: Sequence[models.Entry]) -> list[Entry]:
    """For rows of one user, in three queries."""
    if not rows:
        return []
    publications = [row.publication_id for row in rows]
    keys = dict(models.Publication.objects.filter(id__in=publications).values_list("id", "key"))
    by_publication = sightings(rows[0].user_id, publications)
    found = []
    for row in rows:
        seen = by_publication.get(row.publication_id, [])
        first, listed = seen[0].subscription if seen else None, any(each.row.listed for each in seen)
        found.append(Entry(row, keys[row.publication_id], citation_of(row, seen), first, listed))
    return found


def sightings(user_id: int, publications: Sequence[UUID]) -> dict[UUID, list[Sighting]]:
    """Each publication's citations on the user's sites, earliest first, but for pages that they marked as no list."""
    rows = list(models.Citation.objects.filter(publication__in=publications).order_by("first_seen", "id"))
    followed = models.Subscription.objects.filter(user=user_id, site__in={row.site_id for row in rows})
    by_site, found = {each.site_id: each for each in followed}, defaultdict(list)
    for row in rows:
        if (subscription := by_site.get(row.site_id)) and row.data.get("source") not in subscription.not_lists:
            found[row.publication_id].append(Sighting(row, subscription))
    return dict(found)


def citation_of(row: models.Entry, seen: Sequence[Sighting]) -> Citation:
    rows = [each.row for each in seen]
    listed = [each for each in rows if each.listed] or rows[-1:]
    return edited(merge([each.printed for each in listed]) if rows else from_json(Citation, row.kept or {}), row)


def edited(citation: Citation, row: models.Entry) -> Citation:
    """A citation that a person has corrected needs no more review."""
    return replace(from_json(Citation, to_json(citation) | row.edits), confidence=1.0) if row.edits else citation
