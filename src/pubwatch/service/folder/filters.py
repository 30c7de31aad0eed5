"""The filter that `papers`, the folder, its exports and feeds, and the API put on entries."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import MAXYEAR, date, datetime, time
from typing import Literal

from django.db.models import Exists, OuterRef, Q

from pubwatch.citations.citation import Status, Type
from pubwatch.errors import InputError
from pubwatch.service import models
from pubwatch.service.folder import search
from pubwatch.service.researchers.queries import credited_to, list_researchers

#: Asks for the papers that lack the field.
Missing = Literal["none"]
TypeChoice = Literal[Type, Missing]
StatusChoice = Literal[Status, Missing]
#: Times are moved into this span, because one near the year 1 or 9999 cannot be converted between time zones.
EARLIEST, LATEST = datetime(1971, 1, 1), datetime(2999, 1, 1)
#: "2021", "2019-2021" or "2019-".
YEARS = re.compile(r"(?P<first>\d{4})(?P<range>[-–](?P<last>\d{4})?)?")


@dataclass(frozen=True, slots=True, kw_only=True)
class EntryFilter:
    """An entry must match every field that is set, and any one value of a collection."""

    query: str = ""
    #: The ids of subscriptions that list it, and of researchers who are credited with it. None is no filter.
    subscriptions: Collection[int] | None = None
    researchers: Collection[int] | None = None
    #: With `subscriptions` that tags have chosen: those tags. A paper that the user added has its researchers' tags.
    tags: Collection[str] = ()
    types: Collection[TypeChoice] = ()
    statuses: Collection[StatusChoice] = ()
    year: int | range | Missing | None = None
    #: The first and the last local day on which it may have been first seen.
    since: date | None = None
    until: date | None = None
    #: A local day or a moment.
    changed_since: date | datetime | None = None
    #: Doubtful items pass too, in any tab.
    with_doubtful: bool = False

    @property
    def leaves_out_undated(self) -> bool:
        return self.year not in (None, "none")

    def conditions(self, user: models.User) -> Iterator[Q]:
        if self.types:
            yield Q(type__in=["" if each == "none" else each for each in self.types])
        if self.statuses:
            yield Q(*map(_has_status, self.statuses), _connector=Q.OR)
        if isinstance(self.year, range):
            yield Q(year__gte=self.year.start, year__lt=self.year.stop)
        elif self.year:
            yield Q(year=None if self.year == "none" else self.year)
        if self.since:
            yield Q(first_seen__gte=_moment(self.since))
        if self.until:
            yield Q(first_seen__lte=_moment(datetime.combine(self.until, time.max)))
        if self.changed_since:
            # The negation keeps SQLite off the index of changes, from which it would have to look up every row.
            yield ~Q(changed_at__lt=_moment(self.changed_since))
        yield search.condition(self.query)
        if self.subscriptions is not None:
            yield _listed_on(self.subscriptions, user) | _added_under(self.tags, user)
        if self.researchers is not None:
            yield credited_to(self.researchers)


NO_FILTER = EntryFilter()


def parse_years(text: str) -> range:
    if found := YEARS.fullmatch(text.strip()):
        last = (found["last"] or MAXYEAR) if found["range"] else found["first"]
        if years := range(int(found["first"]), int(last) + 1):
            return years
    raise InputError(f"Give a year or a rising range, as in 2021, 2019-2021 or 2019-, not {text!r}.")


def parse_time(text: str) -> date | datetime:
    """Return a day, or a moment such as a record's `changed_at`."""
    try:
        return datetime.fromisoformat(text) if ":" in text else date.fromisoformat(text)
    except ValueError:
        raise InputError(f"{text[:50]!r} is not a date or a time, as in 2025-09-01 or 2025-09-01T14:30:00Z.") from None


def _has_status(status: StatusChoice) -> Q:
    """Like the exports, take a paper of no stated status for published, unless it is a preprint."""
    if status == "published":
        return Q(status=status) | (Q(status="") & ~Q(type="preprint"))
    return Q(status="" if status == "none" else status)


def _moment(when: date | datetime) -> datetime:
    """A day begins at local midnight, and a time without a zone is local."""
    moment = when if isinstance(when, datetime) else datetime.combine(when, time.min)
    return min(max(moment.replace(tzinfo=None), EARLIEST), LATEST).replace(tzinfo=moment.tzinfo).astimezone()


def _added_under(tags: Collection[str], user: models.User) -> Q:
    if not (tags and models.AddedIdentifier.objects.filter(entry__user=user).exists()):
        return Q()
    return Q(is_added=True) & credited_to([each.id for each in list_researchers(user, tags)])


def _listed_on(chosen: Collection[int], user: models.User) -> Q:
    """Filter by subscription. If most sites are selected, exclude the others instead: that query is faster."""
    listings, others = models.Listing.objects, set(user.subscriptions.values_list("id", flat=True)) - set(chosen)
    if len(chosen) <= len(others):
        return Q(id__in=listings.filter(subscription__in=chosen).values("entry"))
    also_chosen = listings.filter(entry=OuterRef("entry")).exclude(subscription__in=others)
    only_elsewhere = listings.filter(~Exists(also_chosen), subscription__in=others).values("entry")
    # Only a starred or an added entry can be present without a listing.
    is_listed = Q(is_starred=False, is_added=False) | Exists(listings.filter(entry=OuterRef("id")))
    return is_listed & ~Q(id__in=only_elsewhere)
