"""A user's changes to a researcher."""

from collections.abc import Sequence

from django.db import transaction

from pubwatch.errors import InputError
from pubwatch.fetch.orcid_ids import parse_id
from pubwatch.identity.people import name_keys
from pubwatch.service import models
from pubwatch.service.researchers import merging, people
from pubwatch.watchlist.labels import clean_name

MAX_VARIANTS = 30


@transaction.atomic
def edit(
    researcher: models.Researcher,
    *,
    name: str | None = None,
    variants: Sequence[str] | None = None,
    orcid: str | None = None,
) -> None:
    """Replace the name, the variants or the ORCID iD. None leaves a value unchanged."""
    if name is not None:
        researcher.name = _clean(name)
    if variants is not None:
        researcher.variants = list(dict.fromkeys(_clean(each) for each in variants if each.strip()))
        if len(researcher.variants) > MAX_VARIANTS:
            raise InputError(f"A researcher can have at most {MAX_VARIANTS} other names.")
    if orcid is not None:
        researcher.orcid = parse_id(orcid.strip()) or ""
        if orcid.strip() and not researcher.orcid:
            raise InputError(f"{orcid!r} is not an ORCID iD, such as 0000-0002-1825-0097.")
        others = researcher.user.researchers.filter(is_followed=True).exclude(id=researcher.id)
        if researcher.orcid and (holder := others.filter(orcid=researcher.orcid).first()):
            raise InputError(f"{holder.name} has that ORCID iD. If they are one person, merge them.")
    people.index_names(researcher)
    people.update_people(researcher.user)


@transaction.atomic
def merge(researcher: models.Researcher, other: models.Researcher) -> None:
    if researcher == other:
        raise InputError("That is the same researcher.")
    merging.merge(researcher, other)
    people.update_people(researcher.user)


@transaction.atomic
def part(subscription: models.Subscription) -> models.Researcher:
    """Give one of a researcher's sites to a new researcher, with whom pubwatch will merge nobody by name."""
    person = subscription.person
    if not person or subscription.part_of_id or person.subscriptions.filter(part_of=None).count() < 2:
        raise InputError("Only one of a researcher's several sites can be given to somebody else.")
    orcid = subscription.site.orcid or subscription.members.values_list("orcid", flat=True).first() or ""
    name = subscription.person_name or person.name
    other = models.Researcher(user=person.user, name=name, orcid=orcid, is_distinct=True)
    people.index_names(other)
    person.variants = [each for each in person.variants if each != name]
    person.orcid = "" if person.orcid == orcid else person.orcid
    people.index_names(person)
    people.set_owner(subscription, other, name)
    people.update_people(person.user)
    return other


def _clean(name: str) -> str:
    if not name_keys(cleaned := clean_name(name)):
        raise InputError(f"{name!r} is not a person's name.")
    return cleaned
