"""What a report covers: some years, and the sites, departments and researchers of some tags."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import MAXYEAR, date

from django.db.models import Q, QuerySet

from pubwatch.errors import InputError
from pubwatch.service import models
from pubwatch.service.researchers.queries import credited_to, list_researchers


@dataclass(frozen=True, slots=True)
class Scope:
    user: models.User
    years: range
    #: Without tags, the report covers the whole folder.
    tags: tuple[str, ...]
    today: date
    #: By id, in the order of their names.
    researchers: dict[int, models.Researcher]
    #: The ids of the tags' sites, with their marked lists.
    sites: frozenset[int]
    departments: tuple[models.Department, ...]

    @property
    def period(self) -> str:
        first, last = self.years[0], self.years[-1]
        return str(first) if first == last else f"{first} and later" if last == MAXYEAR else f"{first}–{last}"

    def own_entries(self) -> QuerySet[models.Entry]:
        """Return the entries on the tags' sites or credited to their researchers, of any year, hidden or not."""
        rows = self.user.entries.filter(is_present=True)
        return rows.filter(self._is_own()) if self.tags else rows

    def reported_entries(self) -> QuerySet[models.Entry]:
        """Return the own entries and those that a researcher may claim, if they are of these years or undated."""
        rows = self.user.entries.filter(self.in_years() | Q(year=None), is_present=True, is_hidden=False)
        if self.tags:
            rows = rows.filter(self._is_own() | credited_to(list(self.researchers), models.Credit.State.WAITING))
        return rows.order_by("id")

    def in_years(self) -> Q:
        return Q(year__range=(self.years[0], self.years[-1]))

    def _is_own(self) -> Q:
        listed = models.Listing.objects.filter(subscription__in=self.sites).values("entry")
        return Q(id__in=listed) | credited_to(list(self.researchers))


def make_scope(user: models.User, years: range | None, tags: Sequence[str], today: date) -> Scope:
    """Without years, take the current one. Raises `InputError` for a tag that no site or department has."""
    known = {tag.casefold(): tag for tag in list_tags(user)}
    for tag in tags:
        if tag.casefold() not in known:
            raise InputError(f"No site or department has the tag {tag!r}. `pubwatch sites` lists the tags.")
    wanted = dict.fromkeys(tag.casefold() for tag in tags)

    def is_tagged(theirs: Iterable[str]) -> bool:
        return not wanted or any(tag.casefold() in wanted for tag in theirs)

    return Scope(
        user,
        years or range(today.year, today.year + 1),
        tuple(known[tag] for tag in wanted),
        today,
        {each.id: each for each in list_researchers(user, tags)},
        frozenset(id_ for id_, theirs in user.subscriptions.values_list("id", "tags") if is_tagged(theirs)),
        tuple(each for each in user.departments.order_by("id") if is_tagged(each.tags)),
    )


def list_tags(user: models.User) -> list[str]:
    """Return the tags of the user's sites and departments, each in one spelling."""
    tagged = [*user.departments.values_list("tags", flat=True), *user.subscriptions.values_list("tags", flat=True)]
    return sorted({tag.casefold(): tag for tags in tagged for tag in tags}.values(), key=str.casefold)
