"""Merge researchers who are one person. A name alone does not show that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from django.db import transaction

from pubwatch.identity.names import Fit, fit_names, is_full_name
from pubwatch.lists.owner import ASIDE, name_key
from pubwatch.service import models
from pubwatch.text.words import UNSPACED

#: More people of one name than this are left for the user to merge.
MAX_NAMESAKES = 20


@transaction.atomic
def merge(heir: models.Researcher, other: models.Researcher) -> None:
    """Give the heir the other's sites, names and decisions, and delete the other."""
    from pubwatch.service.researchers.people import index_names  # here, because it imports this module

    other.subscriptions.update(person=heir)
    other.members.update(person=heir)
    decided = other.credits.exclude(entry__in=heir.credits.exclude(is_claimed=None).values("entry"))
    heir.credits.filter(entry__in=decided.values("entry"), is_claimed=None).delete()
    decided.update(researcher=heir)
    # Initials become a variant only if the user types them, since a variant is credited unasked.
    is_new = is_full_name(other.name) and fit_names(heir.name, other.name) != Fit.PLAIN
    heir.variants = list(dict.fromkeys([*heir.variants, *[other.name] * is_new, *other.variants]))
    heir.orcid, heir.is_distinct = heir.orcid or other.orcid, heir.is_distinct or other.is_distinct
    heir.former_ids = [*heir.former_ids, *other.former_ids, other.id]
    other.delete()
    index_names(heir)


def merge_doubles(user: models.User) -> None:
    """Merge those who have one ORCID iD, and those of one name whom their papers show to be one person."""
    for group in _candidates(user):
        for a, b in combinations(group[:MAX_NAMESAKES], 2):
            if a.id and b.id and _are_one(a, b):  # a merged researcher has lost its id
                merge(a, b)


def _candidates(user: models.User) -> Iterator[Sequence[models.Researcher]]:
    groups: defaultdict[object, list[models.Researcher]] = defaultdict(list)
    for researcher in user.researchers.filter(is_followed=True).order_by("id"):
        if researcher.orcid:
            groups[researcher.orcid].append(researcher)
        groups[name_key(_bare(researcher.name))].append(researcher)
    return (group for group in groups.values() if len(group) > 1)


def _are_one(a: models.Researcher, b: models.Researcher) -> bool:
    if a.orcid and b.orcid:
        # Strangers may both have kept the iD that came with their site's template.
        is_comparable = (a.name >= UNSPACED) == (b.name >= UNSPACED)
        return a.orcid == b.orcid and not (
            is_comparable and name_key(_bare(a.name)).isdisjoint(name_key(_bare(b.name)))
        )
    if a.is_distinct or b.is_distinct or ASIDE.findall(a.name) != ASIDE.findall(b.name):
        return False
    if fit_names(_bare(a.name), _bare(b.name)) != Fit.PLAIN:
        return False
    if a.members.filter(department__in=b.members.values("department")).exists():  # a directory lists both
        return False
    if any(each.subscriptions.filter(site__has_baseline=False, site__trouble="").exists() for each in (a, b)):
        return False
    ours, theirs = _load_papers(a), _load_papers(b)
    if not (ours and theirs) or not ours.keys().isdisjoint(theirs):
        return True
    own = name_key(_bare(a.name))
    return any(name_key(name) != own for name in _coauthors(ours) & _coauthors(theirs))


def _load_papers(researcher: models.Researcher) -> dict[int, str]:
    """Return the authors of each paper on the researcher's own sites, as search words."""
    listings = models.Listing.objects.filter(subscription__person=researcher)
    return dict(listings.values_list("entry", "entry__authors"))


def _coauthors(papers: dict[int, str]) -> set[str]:
    """Return the names that are spelled out."""
    names = {name.strip() for authors in papers.values() for name in authors.split("|")}
    return {name for name in names if sum(len(word) > 2 for word in name.split()) > 1}


def _bare(name: str) -> str:
    return " ".join(ASIDE.sub(" ", name).split()) or name
