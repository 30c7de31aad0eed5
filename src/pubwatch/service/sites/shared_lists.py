"""Store and follow the publication lists of a whole department, which serve the members who have none."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from pubwatch import scan
from pubwatch.discovery.department.findings import Survey
from pubwatch.service.models import Department, Member, Site, Subscription
from pubwatch.service.sites import subscriptions
from pubwatch.service.sites.members import follow_site
from pubwatch.settings import Settings


class SharedList(NamedTuple):
    target: scan.Site
    subscription: Subscription | None
    was_followed: bool


def store(department: Department, survey: Survey) -> None:
    """Set the department's name and lists, without saving. A list that was followed stays, as it may be failing."""
    kept = {Site.make_key(each["url"], None): each for each in department.shared_lists if each["was_followed"]}
    found = {
        Site.make_key(site.url, None): {"url": site.url, "scope": site.scope, "was_followed": False}
        for site in survey.shared_lists
    }
    department.name, department.shared_lists = survey.name or department.name, list((found | kept).values())


def list_all(department: Department) -> list[SharedList]:
    followed = subscriptions.index_by_key(department.user) if department.shared_lists else {}
    return [
        SharedList(
            scan.Site(each["url"], each["scope"], external=False),
            followed.get(Site.make_key(each["url"], each["scope"])) or followed.get(Site.make_key(each["url"], None)),
            each["was_followed"],
        )
        for each in department.shared_lists
    ]


def follow_if_needed(department: Department, limits: Settings | None = None) -> list[Subscription]:
    """Follow the lists if a followed or unfollowable member has none. A list that the user removed stays removed."""
    present = department.members.filter(Q(status=Member.Status.FOLLOWED) | Q(status=Member.Status.UNFOLLOWABLE))
    is_needed = not all(present.filter(left_at=None).values_list("lists", flat=True))
    return follow(department, limits, even_removed=False) if is_needed else []


@transaction.atomic
def follow(department: Department, limits: Settings | None = None, *, even_removed: bool = True) -> list[Subscription]:
    """Follow the lists under the group's name, with the department's tags. Return the new subscriptions."""
    added = []
    for stored, (target, subscription, was_followed) in zip(department.shared_lists, list_all(department), strict=True):
        if subscription is None and (even_removed or not was_followed):
            subscription, _ = follow_site(department.user, target, limits)
            added.append(subscription)
        if subscription and (subscription in added or not was_followed):
            name, tags = subscription.researcher or department.name, [*subscription.tags, *department.tags]
            subscriptions.set_name_and_tags(subscription, researcher=name, tags=tags)
        stored["was_followed"] = True
    department.save(update_fields=["shared_lists"])
    return added
