"""Store the results of a department survey, and follow or reject its members."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from pubwatch.discovery.department.findings import Researcher, Survey, page_id
from pubwatch.errors import FetchError
from pubwatch.service.models import Department, Member, MemberPage, Site, Subscription, User
from pubwatch.service.sites import subscriptions, user_limits
from pubwatch.settings import Settings
from pubwatch.watchlist.addresses import parse_address
from pubwatch.watchlist.labels import clean_tags

Status = Member.Status


@dataclass(frozen=True, slots=True)
class StoredSurvey:
    department: Department
    #: One for each of the survey's researchers, in the same order.
    members: tuple[Member, ...]
    #: The members who have left since the previous survey.
    left: tuple[Member, ...]


@transaction.atomic
def store_survey(user: User, survey: Survey, tags: Sequence[str] = ()) -> StoredSurvey:
    """Store a survey's researchers, keeping the user's earlier decisions. Nobody is followed yet."""
    if survey.error:
        raise FetchError(survey.error)
    department, _ = Department.objects.get_or_create(user=user, key=page_id(survey.url), defaults={"url": survey.url})
    department.tags = clean_tags(tags) or department.tags or [page_id(survey.url).partition("?")[0]]
    department.save()
    watched = {page_id(each.site.url): each for each in subscriptions.list_all(user)}
    members: list[Member] = []
    for researcher in survey.researchers:
        members.append(_store_member(department, researcher, watched, taken=[member.id for member in members]))
    present = department.members.filter(left_at=None).prefetch_related("pages")
    listed = {member.id for member, each in zip(members, survey.researchers, strict=True) if each.listed_on}
    left = [
        member
        for member in present
        if member.id not in listed and survey.has_dropped([page.key for page in member.pages.all()], member.listed_on)
    ]
    for member in left:
        member.left_at = timezone.now()
        member.save(update_fields=["left_at"])
    return StoredSurvey(department, tuple(members), tuple(left))


def list_members(user: User) -> QuerySet[Member]:
    """Return the members of all the user's departments."""
    return Member.objects.filter(department__user=user).select_related("department", "subscription").order_by("id")


def find_members(user: User, raw: str) -> list[Member]:
    """Return the members who own this page. One researcher may be in several departments."""
    return list(list_members(user).filter(pages__key=page_id(parse_address(raw).canonical)))


@transaction.atomic
def follow_found(department: Department) -> list[Member]:
    """Follow every member who is neither uncertain nor rejected. Return those newly followed."""
    return [member for member in department.members.filter(status=Status.FOUND, left_at=None) if accept(member)]


@transaction.atomic
def accept(member: Member, limits: Settings | None = None) -> bool:
    """Follow a member, overriding any earlier decision. Return True if this creates a subscription.

    Pass `limits` for users of the web app. The command line has no limits.
    """
    user, tags = member.department.user, member.department.tags
    subscription, is_new = member.subscription, False
    if subscription is None and limits:
        subscription, is_new = user_limits.subscribe(user, member.site_url, member.target, limits)
    elif subscription is None:
        url, scope = member.target.url, member.target.scope
        target = subscriptions.build_target(url, scope, None if member.external else False, None)
        is_new = subscriptions.follow(user, url, target, keeps_labels=True)
        subscription = user.subscriptions.get(site__key=Site.make_key(url, scope))
    name = subscription.researcher or member.name
    subscriptions.set_name_and_tags(subscription, researcher=name, tags=[*subscription.tags, *tags])
    _set_status(member, Status.FOLLOWED, subscription)
    return is_new


@transaction.atomic
def reject(member: Member) -> None:
    """Reject a member and stop following them. Later surveys do not add them again."""
    if subscription := Subscription.objects.filter(members=member).first():
        subscriptions.unsubscribe(subscription)
    _set_status(member, Status.REJECTED, None)


def delete(department: Department) -> None:
    """Delete the department, its members and the decisions about them. Their sites stay followed."""
    department.delete()


def _set_status(member: Member, status: Status, subscription: Subscription | None) -> None:
    """Set the researcher's status in every department of the user's that lists them."""
    same = list_members(member.department.user).filter(pages__key__in=member.pages.values("key"))
    same.update(status=status, subscription=subscription)
    member.status, member.subscription = status, subscription


def _store_member(
    department: Department, found: Researcher, watched: dict[str, Subscription], taken: Sequence[int]
) -> Member:
    keys = list(dict.fromkeys(map(page_id, (*found.pages, found.site.url))))
    known = list(list_members(department.user).filter(pages__key__in=keys).distinct())
    here = (each for each in known if each.department_id == department.id and each.id not in taken)
    member, candidate = next(here, Member(department=department)), found.candidate
    member.url, member.score, member.lists = candidate.url, candidate.score, list(candidate.lists)
    member.name = candidate.name or member.name
    member.affiliation, member.orcid = candidate.affiliation or "", candidate.orcid or ""
    member.site_url, member.scope, member.external = found.site.url, found.site.scope or "", found.site.external
    if found.listed_on:
        member.listed_on, member.left_at = found.listed_on, None
    subscribed = [each.subscription for each in known] + [watched.get(key) for key in keys]
    member.subscription = next(filter(None, subscribed), None)
    if member.subscription:
        member.status = Status.FOLLOWED
    elif any(each.status == Status.REJECTED for each in known):
        member.status = Status.REJECTED
    else:
        member.status = Status.FOUND if candidate.verdict == "homepage" else Status.UNCERTAIN
    member.save()
    MemberPage.objects.bulk_create((MemberPage(member=member, key=key) for key in keys), ignore_conflicts=True)
    return member
