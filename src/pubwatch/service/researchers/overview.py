"""What the pages and the commands show of researchers: their counts, sites, papers and co-authors."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, F, QuerySet

from pubwatch.service import models
from pubwatch.service.folder import entries

State = models.Credit.State
REASONS = {
    models.Credit.Basis.INITIALS: "The name is not spelled out in the same way.",
    models.Credit.Basis.NAMESAKE: "The name fits another researcher whom you follow.",
}


class Summary(NamedTuple):
    researcher: models.Researcher
    papers: int
    #: The papers that wait to be claimed or rejected.
    waiting: int
    sites: Sequence[models.Subscription]

    @property
    def json(self) -> dict[str, object]:
        person = self.researcher
        names = {"id": person.id, "name": person.name, "variants": person.variants, "orcid": person.orcid or None}
        return names | {"sites": [each.url for each in self.sites], "papers": self.papers, "waiting": self.waiting}


class Claim(NamedTuple):
    """A paper that may be a researcher's."""

    credit: models.Credit
    entry: entries.FolderEntry

    @property
    def reason(self) -> str:
        return REASONS.get(models.Credit.Basis(self.credit.basis), "")

    @property
    def json(self) -> dict[str, object]:
        entry = self.entry
        return {"id": str(entry.id), "key": entry.key, "title": entry.citation.title, "author": self.credit.author}


def summarize(researchers: Sequence[models.Researcher]) -> list[Summary]:
    ids, sites = [each.id for each in researchers], defaultdict(list)
    for site in models.Subscription.objects.filter(person__in=ids, part_of=None).select_related("site").order_by("id"):
        sites[site.person_id].append(site)
    rows = _shown().filter(researcher__in=ids).values_list("researcher", "state").annotate(Count("entry"))
    counts = Counter({(researcher, state): count for researcher, state, count in rows})
    return [
        Summary(each, counts[each.id, State.CREDITED], counts[each.id, State.WAITING], sites[each.id])
        for each in researchers
    ]


def count_waiting(user: models.User) -> dict[int, int]:
    """Return how many papers wait, for each researcher who has any."""
    waiting = _shown().filter(researcher__user=user, state=State.WAITING)
    return dict(waiting.values_list("researcher").annotate(Count("entry")))


def list_claims(researcher: models.Researcher, state: models.Credit.State, limit: int | None = None) -> list[Claim]:
    """Return the papers that wait or were rejected, by the name that they print."""
    rows = _shown().filter(researcher=researcher, state=state).order_by("author", "-entry__year", "entry")
    credits = {credit.entry_id: credit for credit in rows[:limit]}
    return [Claim(credits[entry.row.id], entry) for entry in entries.load_by_ids(list(credits))]


def select_papers(researcher: models.Researcher) -> QuerySet[models.Entry]:
    """Return a researcher's papers, the latest year first and the undated before them."""
    credited = _shown().filter(researcher=researcher, state=State.CREDITED).values("entry")
    return models.Entry.objects.filter(id__in=credited).order_by(F("year").desc(nulls_first=True), "id")


def list_coauthors(researcher: models.Researcher) -> list[tuple[models.Researcher, int]]:
    """Return the followed researchers who share papers with this one, with how many, the most first."""
    credited = models.Credit.objects.filter(state=State.CREDITED)
    shared = credited.filter(entry__in=select_papers(researcher).order_by()).exclude(researcher=researcher)
    counts = dict(shared.values_list("researcher").annotate(Count("entry")))
    found = models.Researcher.objects.filter(id__in=counts)
    return sorted(((each, counts[each.id]) for each in found), key=lambda pair: (-pair[1], pair[0].name))


def _shown() -> QuerySet[models.Credit]:
    return models.Credit.objects.filter(entry__is_present=True, entry__is_hidden=False, entry__is_doubtful=False)
