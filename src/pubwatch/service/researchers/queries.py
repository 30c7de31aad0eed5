"""Look up a user's researchers and their credits."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Q, QuerySet

from pubwatch.errors import InputError
from pubwatch.fetch.orcid_ids import parse_id
from pubwatch.identity.names import Fit, fit_names
from pubwatch.lists.owner import parse_person_name
from pubwatch.service import models
from pubwatch.text.search import fold

State = models.Credit.State


def list_researchers(user: models.User, tags: Collection[str] = ()) -> list[models.Researcher]:
    """Return the researchers by name. With tags, return those who have a site or a department with one of them."""
    everybody = sorted(user.researchers.filter(is_followed=True), key=lambda each: (fold(each.name), each.id))
    if not tags:
        return everybody
    wanted = {tag.casefold() for tag in tags}
    tagged = load_tags(user.researchers.all())
    return [each for each in everybody if not wanted.isdisjoint(map(str.casefold, tagged[each.id]))]


def load_tags(researchers: Iterable[int] | QuerySet[models.Researcher]) -> defaultdict[int, set[str]]:
    """Return the tags of each researcher's sites and departments, by the researcher's id."""
    found: defaultdict[int, set[str]] = defaultdict(set)
    for id_, tags in (
        *models.Subscription.objects.filter(person__in=researchers).values_list("person", "tags"),
        *models.Member.objects.filter(person__in=researchers).values_list("person", "department__tags"),
    ):
        found[id_].update(tags)
    return found


def find_researchers(user: models.User, name: str) -> list[models.Researcher]:
    """Return those with this name, variant, ORCID iD or number, as in "#12". Raises `InputError` if there is nobody."""
    everybody, typed = list_researchers(user), fold(parse_id(name.strip()) or name.strip())
    labelled = {id_ for id_, label in user.subscriptions.values_list("person", "researcher") if fold(label) == typed}
    found = [
        each
        for each in everybody
        if typed in map(fold, [*each.names, each.orcid, f"#{each.id}"]) or each.id in labelled
    ]
    person = parse_person_name(name) or name
    fits = {each: max(fit_names(person, known) for known in each.names) for each in ([] if found else everybody)}
    if typed and (found := found or [each for each, fit in fits.items() if fit == Fit.PLAIN]):
        return found
    similar = [each.name for each, fit in fits.items() if fit or typed in fold(each.name).split()]
    hint = f"Did you mean {' or '.join(similar[:3])}?" if similar else "`pubwatch researchers` lists them."
    raise InputError(f"No researcher is named {name!r}. {hint}")


def find_researcher(user: models.User, name: str) -> models.Researcher:
    """Like `find_researchers`, but namesakes are an error too."""
    first, *others = find_researchers(user, name)
    if others:
        numbers = " or ".join(f"'#{each.id}'" for each in (first, *others))
        raise InputError(f"Several researchers are named {name!r}: give {numbers}, as `pubwatch researchers` shows.")
    return first


def find_by_id(user: models.User, id_: int) -> models.Researcher | None:
    """Return the followed researcher who has this id, or into whom that one was merged."""
    followed = user.researchers.filter(is_followed=True)
    heirs = (each for each in followed.exclude(former_ids=[]).iterator() if id_ in each.former_ids)
    return followed.filter(id=id_).first() or next(heirs, None)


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
