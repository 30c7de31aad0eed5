"""Make a user's researchers from their sites and departments, and credit papers again when the people change.

A change only sets a flag, and `update_stale` does the work once: a pass over the folder for each of a thousand new
sites would take quadratic time. The flags are stored, so a killed process loses nothing.
"""

from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q

from pubwatch.comparison.owner import choose_name, find_site_owner, name_in_label
from pubwatch.identity.names import Fit, fit_names
from pubwatch.identity.people import Key, name_keys
from pubwatch.service import models
from pubwatch.service.db import bulk
from pubwatch.service.folder import sync
from pubwatch.service.models.researchers import EVERY_ENTRY
from pubwatch.service.researchers import credits, merging
from pubwatch.text.search import split_words

Status = models.Member.Status


def mark_stale(user_id: int, researcher_id: int | None = None) -> None:
    """Note that the user's sites or departments have changed, and perhaps the tags of one researcher."""
    if researcher_id:
        models.Researcher.objects.filter(id=researcher_id).update(stale_until=EVERY_ENTRY)
    models.User.objects.filter(id=user_id, has_stale_people=False).update(has_stale_people=True)


def update_stale(user_id: int | None = None) -> None:
    """Do the flagged work of one user, or of all."""
    for user in models.User.objects.filter(Q(id=user_id) if user_id else Q(), has_stale_people=True):
        update_people(user)


@transaction.atomic
def update_people(user: models.User) -> None:
    unnamed = user.subscriptions.filter(person_name=None).select_related("site", "person").order_by("id")
    _assign_all([(subscription, _read_owner(subscription)) for subscription in unnamed])
    _update_members(user)
    _retire(user)
    merging.merge_doubles(user)
    _credit_again(user)
    models.User.objects.filter(id=user.id).update(has_stale_people=False)


def update_owners(owners: Mapping[models.Site, str | None]) -> None:
    """Name the owners of sites that have just been read, for those followers who know of none.

    Each site has the person whom its pages name. Call this before the sites' papers are stored.
    """
    sites = {site.id: site for site in owners}
    followed = list(models.Subscription.objects.filter(site__in=sites).select_related("person").order_by("id"))
    for subscription in followed:
        subscription.site = sites[subscription.site_id]
    _assign_all([(each, owners[each.site]) for each in followed if not each.person_name])
    # A new site's papers may show that its owner is followed already.
    for user_id in {each.user_id for each in followed if not each.site.has_baseline}:
        mark_stale(user_id)


def index_names(researcher: models.Researcher) -> None:
    """Save a researcher whose names are new or changed, so that their papers are looked for."""
    researcher.stale_until = EVERY_ENTRY
    is_new = not researcher.id
    researcher.save()
    if not is_new:
        researcher.name_keys.all().delete()
    _store_keys([researcher])
    mark_stale(researcher.user_id)


def _store_keys(researchers: Iterable[models.Researcher]) -> None:
    rows = (
        (each.user_id, each.id, key) for each in researchers for key in set(map(credits.format_key, _keys_of(each)))
    )
    bulk.insert(models.NameKey, ("user", "researcher", "key"), rows)


def _read_owner(subscription: models.Subscription) -> str | None:
    if not subscription.site.has_baseline or name_in_label(subscription.researcher):
        return None
    return find_site_owner([page.state for page in subscription.site.pages.order_by("id")])


def _assign_all(found: Sequence[tuple[models.Subscription, str | None]]) -> None:
    """Give each subscription its person. It comes with the name on its site's pages, if there is one."""
    names = {each: choose_name(each.researcher, on_pages) for each, on_pages in found}
    users = {each.user_id for each in names}
    retired = set(models.Researcher.objects.filter(user__in=users, is_followed=False).values_list("user", "name"))
    first = {
        each: name
        for each, name in names.items()
        if not (each.person_id or each.part_of_id) and (each.user_id, name) not in retired
    }
    _create_all({each: name for each, name in first.items() if name != each.person_name})
    for subscription in (each for each in names if each not in first):
        _assign(subscription, names[subscription])


def _create_all(names: Mapping[models.Subscription, str]) -> None:
    """Create a researcher for each name, as the owner of its subscription. Later entries will be credited to them."""
    if not names:
        return
    last_entry = models.Entry.objects.aggregate(last=Max("id"))["last"] or 0
    created = {
        each: models.Researcher(user_id=each.user_id, name=name, orcid=each.site.orcid or "", stale_until=last_entry)
        for each, name in names.items()
        if name
    }
    _store_keys(models.Researcher.objects.bulk_create(created.values()))
    for subscription, name in names.items():
        subscription.person, subscription.person_name = created.get(subscription), name
    bulk.update_objects(list(names), ("person_id", "person_name"))
    people = {subscription.id: subscription.person_id for subscription in names}
    for id_, parent in bulk.select(models.Subscription, ("id", "part_of"), "part_of", people):
        models.Subscription.objects.filter(id=id_).update(person=people[parent], person_name="")
    for user_id in {subscription.user_id for subscription in created}:
        mark_stale(user_id)


def _assign(subscription: models.Subscription, name: str) -> None:
    if subscription.part_of:
        name, person = "", subscription.part_of.person
    else:
        person = _find_person(subscription, name) if name else None
    if person and (orcid := subscription.site.orcid) and not person.orcid:
        person.orcid = orcid
        person.save(update_fields=["orcid"])
    if (person, name) != (subscription.person, subscription.person_name):
        set_owner(subscription, person, name)


def set_owner(subscription: models.Subscription, person: models.Researcher | None, name: str) -> None:
    if person != subscription.person:
        changed = [each.id for each in (person, subscription.person) if each]
        models.Researcher.objects.filter(id__in=changed).update(stale_until=EVERY_ENTRY)
        mark_stale(subscription.user_id)
    subscription.person, subscription.person_name = person, name
    subscription.save(update_fields=["person", "person_name"])
    subscription.marked_lists.update(person=person, person_name="")


def _find_person(subscription: models.Subscription, name: str) -> models.Researcher:
    """A site keeps its person when its name is mended, so that the user's decisions stay."""
    person = subscription.person
    if person and name in person.names:
        return person
    if person and not person.subscriptions.filter(part_of=None).exclude(id=subscription.id).exists():
        person.name = name
        index_names(person)
        return person
    if person and any(fit_names(name, each) == Fit.PLAIN for each in person.names):
        return person
    return _create(subscription.user_id, name)


def _create(user_id: int, name: str) -> models.Researcher:
    """Create a researcher, or bring back one whom the user has stopped following, with the decisions made then."""
    retired = models.Researcher.objects.filter(user=user_id, is_followed=False, name=name).order_by("id").last()
    person = retired or models.Researcher(user_id=user_id, name=name)
    person.is_followed = True
    index_names(person)
    return person


def _update_members(user: models.User) -> None:
    """Link members to the owners of their sites. One who has no site is a researcher if their unit is followed."""
    from pubwatch.service.sites import shared_lists  # here, because it imports this module

    members = list(models.Member.objects.filter(department__user=user).select_related("subscription__person", "person"))
    followed = {member.department_id for member in members if member.subscription}
    with_lists = user.departments.exclude(shared_lists=[]).exclude(id__in=followed)
    followed |= {each.id for each in with_lists if any(shared.subscription for shared in shared_lists.list_all(each))}
    for member in members:
        is_siteless = member.status == Status.UNFOLLOWABLE and member.department_id in followed and not member.left_at
        person = member.subscription.person if member.subscription else None
        if not person and (is_siteless or member.subscription) and (name := name_in_label(member.name)):
            person = member.person or _create(user.id, name)
        if person != member.person:
            member.person = person
            member.save(update_fields=["person"])
        if person and member.orcid and not person.orcid:
            models.Researcher.objects.filter(id=person.id).update(orcid=member.orcid)


def _retire(user: models.User) -> None:
    has_site = Exists(models.Subscription.objects.filter(person=OuterRef("id")))
    is_member = Exists(models.Member.objects.filter(person=OuterRef("id")))
    user.researchers.filter(~has_site, ~is_member, is_followed=True).update(is_followed=False, stale_until=EVERY_ENTRY)


def _credit_again(user: models.User) -> None:
    """Sync the papers that stale researchers have, that their sites list, or that print a name like theirs."""
    stale = user.researchers.filter(stale_until__gt=0)
    if not (researchers := list(stale.order_by("stale_until"))):
        return
    until = {key: each.stale_until for each in researchers for key in _keys_of(each, as_searched=True)}
    rows = user.entries.filter(is_present=True, id__lte=researchers[-1].stale_until)
    credited = models.Credit.objects.filter(researcher__in=stale, entry__lte=F("researcher__stale_until"))
    listed = models.Listing.objects.filter(
        subscription__person__in=stale, entry__lte=F("subscription__person__stale_until")
    )
    theirs = Q(id__in=credited.values("entry")) | Q(id__in=listed.values("entry"))
    ids = set(rows.filter(theirs).values_list("id", flat=True))
    for id_, authors in rows.values_list("id", "authors").iterator():
        if any(id_ <= until.get(key, 0) for name in authors.split("|") for key in name_keys(name)):
            ids.add(id_)
    sync.update_entries(user, [each for [each] in bulk.select(models.Entry, ["publication"], "id", sorted(ids))])
    stale.update(stale_until=0)


def _keys_of(researcher: models.Researcher, *, as_searched: bool = False) -> Iterable[Key]:
    """With `as_searched`, return the keys that the names have in an entry's search words."""
    person = credits.as_person(researcher)
    names = (person.name, *person.variants)
    return (key for name in names for key in name_keys(" ".join(split_words(name)) if as_searched else name))
