"""Look up a user's researchers and their credits."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Q

from pubwatch.errors import InputError
from pubwatch.service import models
from pubwatch.text.search import fold

State = models.Credit.State


def list_researchers(user: models.User, tags: Collection[str] = ()) -> list[models.Researcher]:
    """Return the researchers by name. With tags, return those who have a site or a department with one of them."""
    everybody = sorted(user.researchers.all(), key=lambda each: (fold(each.name), each.id))
    if not tags:
        return everybody
    wanted = {tag.casefold() for tag in tags}
    tagged = [
        *user.subscriptions.values_list("person", "tags"),
        *models.Member.objects.filter(department__user=user).values_list("person", "department__tags"),
    ]
    ids = {person for person, theirs in tagged if not wanted.isdisjoint(map(str.casefold, theirs))}
    return [each for each in everybody if each.id in ids]


def find_researchers(user: models.User, name: str) -> list[models.Researcher]:
    """Return those with this name, variant or ORCID iD. Raises `InputError` if there is nobody."""
    found = [each for each in list_researchers(user) if fold(name) in map(fold, [*each.names, each.orcid])]
    if not found:
        raise InputError(f"No researcher is named {name!r}. `pubwatch researchers` lists them.")
    return found


def credited_to(researchers: Collection[int], state: models.Credit.State = State.CREDITED) -> Q:
    """Return the condition that an entry is credited to one of the researchers with these ids."""
    return Q(id__in=models.Credit.objects.filter(researcher__in=researchers, state=state).values("entry"))


def load_credits(rows: Sequence[models.Entry]) -> defaultdict[int, list[models.Credit]]:
    """Return the credits of each entry that are not rejected, by the entry's id."""
    credits = models.Credit.objects.filter(entry__in=[row.id for row in rows]).exclude(state=State.REJECTED)
    found = defaultdict(list)
    for credit in sorted(credits.select_related("researcher"), key=lambda each: fold(each.researcher.name)):
        found[credit.entry_id].append(credit)
    return found
