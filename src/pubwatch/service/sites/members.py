"""Store the people of a survey as a department's members, recognising those of earlier surveys."""

from collections import defaultdict
from collections.abc import Sequence

from pubwatch import scan
from pubwatch.discovery.department.findings import Researcher, Unfollowable, page_id
from pubwatch.lists.owner import name_key
from pubwatch.service.models import Department, Member, MemberPage, Site, Subscription, User
from pubwatch.service.sites import subscriptions, user_limits
from pubwatch.settings import Settings

Status = Member.Status
Person = Researcher | Unfollowable


def store_members(department: Department, everybody: Sequence[Person]) -> list[Member]:
    """Return a saved member for each person."""
    earlier = list(department.members.order_by("id").prefetch_related("pages"))
    members = [known or Member(department=department) for known in _recognise(everybody, earlier)]
    followed = subscriptions.list_all(department.user)
    by_page = {page_id(each.site.url): each for each in followed if not each.site.is_file}
    tagged = (each for each in followed if each.researcher and set(each.tags) & set(department.tags))
    by_name = {name_key(each.researcher): each for each in tagged if not each.part_of_id}
    are_new = [bool(earlier) and _is_newcomer(*pair) for pair in zip(members, everybody, strict=True)]
    if any(are_new):
        department.members.update(is_new=False)
    for member, person, is_new in zip(members, everybody, are_new, strict=True):
        keys = _page_keys(person)
        others = Member.objects.filter(department__user=department.user, pages__key__in=keys)
        same = [member, *others.select_related("subscription")]
        subscribed = [each.subscription for each in same] + [by_page.get(key) for key in keys]
        if isinstance(person, Unfollowable):  # the user may have added a site for them
            subscribed.append(by_name.get(name_key(person.name)))
        member.subscription = next(filter(None, subscribed), None)
        member.status = _choose_status(person, member.subscription, same)
        member.is_new = (is_new or (member.is_new and not any(are_new))) and not member.subscription
        _update_details(member, person)
        member.save()
        MemberPage.objects.bulk_create((MemberPage(member=member, key=key) for key in keys), ignore_conflicts=True)
    return members


def follow_site(user: User, target: scan.Site, limits: Settings | None) -> tuple[Subscription, bool]:
    """Follow a site that discovery chose. Return the subscription and whether it is new."""
    if limits:
        return user_limits.subscribe(user, target.url, target, limits)
    target = subscriptions.build_target(target.url, target.scope, None if target.external else False, None)
    is_new = subscriptions.follow(user, target.url, target, keeps_labels=True)
    return user.subscriptions.get(site__key=Site.make_key(target.url, target.scope)), is_new


def _recognise(everybody: Sequence[Person], earlier: Sequence[Member]) -> list[Member | None]:
    """Match people to members by their pages, and then by name where one of the two has no page that works."""
    by_page, by_name = defaultdict(list), defaultdict(list)
    for member in earlier:
        for page in member.pages.all():
            by_page[page.key].append(member)
        if member.name:
            by_name[name_key(member.name)].append(member)
    taken: set[int] = set()

    def take(members: Sequence[Member]) -> Member | None:
        if member := next((each for each in members if each.id not in taken), None):
            taken.add(member.id)
        return member

    def find_namesakes(person: Person) -> list[Member]:
        if isinstance(person, Unfollowable):
            return by_name[name_key(person.name)]
        named = by_name[name_key(person.candidate.name)] if person.candidate.name else []
        return [each for each in named if each.status == Status.UNFOLLOWABLE or not each.url]

    found = [take([member for key in _page_keys(person) for member in by_page[key]]) for person in everybody]
    return [member or take(find_namesakes(person)) for member, person in zip(found, everybody, strict=True)]


def _page_keys(person: Person) -> list[str]:
    urls = [person.url] if isinstance(person, Unfollowable) else [*person.pages, person.site.url]
    return list(dict.fromkeys(page_id(url) for url in urls if url))


def _is_newcomer(member: Member, person: Person) -> bool:
    """Whether the person has joined, or can be followed for the first time."""
    return not member.id or (member.status == Status.UNFOLLOWABLE and isinstance(person, Researcher))


def _choose_status(person: Person, subscription: Subscription | None, same: Sequence[Member]) -> Status:
    if subscription:
        return Status.FOLLOWED
    if any(each.status == Status.REJECTED for each in same):
        return Status.REJECTED
    if isinstance(person, Unfollowable):
        return Status.UNFOLLOWABLE
    return Status.FOUND if person.candidate.verdict == "homepage" else Status.UNCERTAIN


def _update_details(member: Member, person: Person) -> None:
    member.reason = person.reason
    if person.listed_on:
        member.listed_on, member.left_at = person.listed_on, None
    if isinstance(person, Researcher):
        candidate, site = person.candidate, person.site
        member.url, member.score, member.lists = candidate.url, candidate.score, list(candidate.lists)
        member.name = candidate.name or member.name
        member.affiliation, member.orcid = candidate.affiliation or "", candidate.orcid or ""
        member.site_url, member.scope, member.external = site.url, site.scope or "", site.external
        return
    member.name, member.orcid = member.name or person.name, member.orcid or person.orcid
    # A page that fails for a while keeps what was known of it.
    if not member.id or not (member.subscription or (person.url and person.url == member.url)):
        member.url, member.score, member.lists = person.url, 0, []
        scope = "" if person.url.endswith("/") else "page"  # "/li.html" must not take in its whole host
        member.site_url, member.scope, member.external = person.url, scope, True
