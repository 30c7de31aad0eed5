"""Make a user's researchers from their sites and departments, and credit papers again when the people change.

A change only sets a flag, and `update_stale` does the work once: a pass over the folder for each of a thousand new
sites would take quadratic time. The flags are stored, so a killed process loses nothing.
"""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from pubwatch.identity.names import Fit, fit_names
from pubwatch.identity.people import Key, name_keys
from pubwatch.scan import PageState
from pubwatch.service import models
from pubwatch.service.folder import sync
from pubwatch.service.researchers import credits, merging, naming
from pubwatch.text.search import split_words

Status = models.Member.Status


def mark_stale(user_id: int, researcher_id: int | None = None) -> None:
    """Note that the user's sites or departments have changed, and perhaps the tags of one researcher."""
    if researcher_id:
        models.Researcher.objects.filter(id=researcher_id).update(is_stale=True)
    models.User.objects.filter(id=user_id, has_stale_people=False).update(has_stale_people=True)


def update_stale(user_id: int | None = None) -> None:
    """Do the flagged work of one user, or of all."""
    for user in models.User.objects.filter(Q(id=user_id) if user_id else Q(), has_stale_people=True):
        update_people(user)


@transaction.atomic
def update_people(user: models.User) -> None:
    unread = user.subscriptions.filter(person_name=None, person=None, part_of=None, site__has_baseline=False)
    unread.filter(researcher="").update(person_name="")  # nothing names their owners yet
    for subscription in user.subscriptions.filter(person_name=None).select_related("site", "person").order_by("id"):
        pages = () if naming.name_in_label(subscription.researcher) else subscription.site.pages.all()
        _assign(subscription, [page.state for page in pages])
    _update_members(user)
    _retire(user)
    merging.merge_doubles(user)
    _credit_again(user)
    models.User.objects.filter(id=user.id).update(has_stale_people=False)


def update_owners(site: models.Site, pages: Sequence[PageState]) -> None:
    """Name the owner of a site that has just been read, for those followers who know of none."""
    for subscription in site.subscriptions.select_related("person"):
        if not subscription.person_name:
            _assign(subscription, pages)
        if not site.has_baseline:  # its papers may show that its owner is followed already
            mark_stale(subscription.user_id)


def index_names(researcher: models.Researcher) -> None:
    """Save a researcher whose names are new or changed, so that their papers are looked for."""
    researcher.is_stale = True
    is_new = not researcher.id
    researcher.save()
    if not is_new:
        researcher.name_keys.all().delete()
    keys = {credits.format_key(key) for key in _keys_of(researcher)}
    models.NameKey.objects.bulk_create(
        models.NameKey(user_id=researcher.user_id, researcher=researcher, key=key) for key in keys
    )
    mark_stale(researcher.user_id)


def _assign(subscription: models.Subscription, pages: Sequence[PageState]) -> None:
    if subscription.part_of:
        name, person = "", subscription.part_of.person
    else:
        label = subscription.researcher
        name = naming.name_in_label(label) or naming.name_on_pages(label, pages) or ""
        person = _find_person(subscription, name) if name else None
    if person and (orcid := subscription.site.orcid) and not person.orcid:
        person.orcid = orcid
        person.save(update_fields=["orcid"])
    if (person, name) != (subscription.person, subscription.person_name):
        set_owner(subscription, person, name)


def set_owner(subscription: models.Subscription, person: models.Researcher | None, name: str) -> None:
    if person != subscription.person:
        changed = [each.id for each in (person, subscription.person) if each]
        models.Researcher.objects.filter(id__in=changed).update(is_stale=True)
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
        if not person and (is_siteless or member.subscription) and (name := naming.name_in_label(member.name)):
            person = member.person or _create(user.id, name)
        if person != member.person:
            member.person = person
            member.save(update_fields=["person"])
        if person and member.orcid and not person.orcid:
            models.Researcher.objects.filter(id=person.id).update(orcid=member.orcid)


def _retire(user: models.User) -> None:
    has_site = Exists(models.Subscription.objects.filter(person=OuterRef("id")))
    is_member = Exists(models.Member.objects.filter(person=OuterRef("id")))
    user.researchers.filter(~has_site, ~is_member, is_followed=True).update(is_followed=False, is_stale=True)


def _credit_again(user: models.User) -> None:
    """Sync the papers that stale researchers have, that their sites list, or that print a name like theirs."""
    stale = user.researchers.filter(is_stale=True)
    keys = {key for researcher in stale for key in _keys_of(researcher, as_searched=True)}
    if not keys and not stale.exists():
        return
    rows = user.entries.filter(is_present=True)
    credited = models.Credit.objects.filter(researcher__in=stale).values("entry")
    listed = models.Listing.objects.filter(subscription__person__in=stale).values("entry")
    papers = list(rows.filter(Q(id__in=credited) | Q(id__in=listed)).values_list("publication", flat=True))
    for publication, authors in rows.values_list("publication", "authors").iterator():
        if any(not keys.isdisjoint(name_keys(name)) for name in authors.split("|")):
            papers.append(publication)
    sync.update_entries(user, papers)
    stale.update(is_stale=False)


def _keys_of(researcher: models.Researcher, *, as_searched: bool = False) -> Iterable[Key]:
    """With `as_searched`, return the keys that the names have in an entry's search words."""
    person = credits.as_person(researcher)
    names = (person.name, *person.variants)
    return (key for name in names for key in name_keys(" ".join(split_words(name)) if as_searched else name))
