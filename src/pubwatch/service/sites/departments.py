"""Store the results of a department survey, and follow or reject its members."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from pubwatch.discovery.department.findings import Researcher, Survey, Unfollowable, page_id
from pubwatch.errors import FetchError
from pubwatch.service.models import Department, Member, Subscription, User
from pubwatch.service.researchers.people import mark_stale
from pubwatch.service.sites import shared_lists, subscriptions
from pubwatch.service.sites.members import follow_site, store_members
from pubwatch.settings import Settings
from pubwatch.watchlist.addresses import parse_address
from pubwatch.watchlist.labels import clean_tags

Status = Member.Status


@dataclass(frozen=True, slots=True)
class StoredSurvey:
    department: Department
    #: One for each of the survey's researchers and then for each who is unfollowable, in the same order.
    members: tuple[Member, ...]
    #: The members who have left since the previous survey.
    left: tuple[Member, ...]


@transaction.atomic
def store_survey(user: User, survey: Survey, tags: Sequence[str] = ()) -> StoredSurvey:
    """Store a survey's people, keeping the user's earlier decisions. Nobody is followed yet."""
    if survey.error:
        raise FetchError(survey.error)
    department, _ = Department.objects.get_or_create(user=user, key=page_id(survey.url), defaults={"url": survey.url})
    department.tags = clean_tags(tags) or department.tags or [page_id(survey.url).partition("?")[0]]
    shared_lists.store(department, survey)
    department.save()
    everybody: list[Researcher | Unfollowable] = [*survey.researchers, *survey.unfollowable]
    members = store_members(department, everybody)
    present = department.members.filter(left_at=None).prefetch_related("pages")
    listed = {member.id for member, each in zip(members, everybody, strict=True) if each.listed_on}
    left = [
        member
        for member in present
        if member.id not in listed and survey.has_dropped([page.key for page in member.pages.all()], member.listed_on)
    ]
    for member in left:
        member.left_at = timezone.now()
        member.save(update_fields=["left_at"])
    mark_stale(user.id)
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
    if not (member.subscription or member.site_url):
        _set_status(member, Status.UNFOLLOWABLE, None)
        return False
    subscription, is_new = member.subscription, False
    if subscription is None:
        subscription, is_new = follow_site(member.department.user, member.target, limits)
    name, tags = subscription.researcher or member.name, [*subscription.tags, *member.department.tags]
    subscriptions.set_name_and_tags(subscription, researcher=name, tags=tags)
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
    mark_stale(department.user_id)


def _set_status(member: Member, status: Status, subscription: Subscription | None) -> None:
    """Set the researcher's status in every department of the user's that lists them."""
    user = member.department.user
    same = list_members(user).filter(Q(id=member.id) | Q(pages__key__in=member.pages.values("key")))
    same.update(status=status, subscription=subscription, is_new=False)
    mark_stale(user.id)
    member.status, member.subscription = status, subscription
