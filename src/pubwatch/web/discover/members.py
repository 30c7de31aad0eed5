"""Views to list, follow and reject a department's researchers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from pubwatch.errors import InputError
from pubwatch.service.display_text import pluralize
from pubwatch.service.models import Department, Member, Subscription
from pubwatch.service.sites import departments, health, shared_lists
from pubwatch.settings import Settings
from pubwatch.web.config import current
from pubwatch.web.ownership import current_user, own_department, own_member

Status = Member.Status
PAGE_SIZE = 100
TABS = {
    "found": Q(status=Status.FOUND, left_at=None),
    "uncertain": Q(status=Status.UNCERTAIN, left_at=None),
    "followed": Q(status=Status.FOLLOWED),
    "unfollowable": Q(status=Status.UNFOLLOWABLE, left_at=None),
    "left": Q(left_at__isnull=False) & ~Q(status=Status.REJECTED),
    "rejected": Q(status=Status.REJECTED),
}
MEMBER_ID = forms.IntegerField(min_value=1, max_value=2**62)


class Row(NamedTuple):
    member: Member
    lists: Sequence[str]
    has_list: bool
    #: None until their site has been checked.
    papers: int | None


@require_safe
def department_page(request: HttpRequest, id_: int) -> HttpResponse:
    department = own_department(current_user(request), id_)
    if (asked := request.GET.get("show", "")) and asked not in TABS:
        raise BadRequest("This is no view of the department.")
    counts = department.members.aggregate(**{tab: Count("id", filter=which) for tab, which in TABS.items()})
    tabs = {tab: counts[tab] for tab in TABS if counts[tab]}
    shown = asked if asked in tabs else next(iter(tabs), "found")
    members = department.members.filter(TABS[shown]).select_related("subscription__site")
    page = Paginator(members.order_by("-is_new", "name", "id"), PAGE_SIZE).get_page(request.GET.get("page"))
    shared = shared_lists.list_all(department)
    new = department.members.aggregate(**{tab: Count("id", filter=TABS[tab] & Q(is_new=True)) for tab in tabs})
    context = {
        "section": "discover",
        "department": department,
        "crawl": department.crawls.order_by("id").last(),
        "tabs": tabs,
        "shown": shown,
        "new_tabs": [tab for tab in tabs if new[tab]],
        "page": page,
        "rows": _build_rows(list(page)),
        "shared_lists": shared,
        "follows_shared": any(each.subscription for each in shared),
        "offers_shared": not all(each.subscription for each in shared),
    }
    return render(request, "discover/department.html", context)


def _build_rows(members: Sequence[Member]) -> list[Row]:
    """Once a member's site has been checked, what the check found replaces what the survey saw."""
    checked = [each.subscription for each in members if each.subscription and each.subscription.site.has_baseline]
    counts = health.count_sites(checked)
    rows = []
    for member in members:
        count = counts.get(member.subscription_id or 0)
        has_list = bool(count.lists if count else member.lists)
        rows.append(Row(member, member.lists if has_list else [], has_list, count.papers if count else None))
    return rows


@require_POST
def follow_shared_lists(request: HttpRequest, id_: int) -> HttpResponse:
    department = own_department(current_user(request), id_)
    _follow_lists(request, department, shared_lists.follow)
    return redirect("department", department.id)


@require_POST
def follow_or_reject(request: HttpRequest, id_: int) -> HttpResponse:
    """Follow or reject members. The button is `follow` or `reject`, with a member's id, "ticked" or "found"."""
    department = own_department(current_user(request), id_)
    verb = "follow" if "follow" in request.POST else "reject"
    if not (members := _selected_members(request, department, request.POST.get(verb, ""))):
        is_ticked = request.POST.get(verb) == "ticked"
        messages.warning(request, "Nobody was ticked." if is_ticked else "Nobody is left to decide on.")
    elif verb == "follow":
        _follow(request, members)
        if any(member.subscription for member in members):
            _follow_lists(request, department, shared_lists.follow_if_needed)
    else:
        for member in members:
            departments.reject(member)
        messages.success(request, f"Rejected {_describe(members)}.")
    query = {"show": shown} if (shown := request.POST.get("show")) in TABS else {}
    if (page := request.GET.get("page", "")).isdecimal():
        query["page"] = page
    return redirect(reverse("department", args=[department.id], query=query))


def _selected_members(request: HttpRequest, department: Department, which: str) -> list[Member]:
    if which == "found":
        return list(department.members.filter(TABS["found"]).order_by("name", "id"))
    try:
        ids = [MEMBER_ID.clean(each) for each in (request.POST.getlist("member") if which == "ticked" else [which])]
    except forms.ValidationError:
        raise BadRequest("That names no researcher.") from None
    return [own_member(department.user, id_) for id_ in dict.fromkeys(ids)]


def _follow(request: HttpRequest, members: Sequence[Member]) -> None:
    followed, errors = [], []
    for member in members:
        try:
            departments.accept(member, current())
            followed.append(member)
        except InputError as error:
            errors.append(error)
    if restored := [member for member in followed if not member.subscription]:
        messages.success(request, f"{_describe(restored)}: not rejected, but there is no page to follow.")
    if followed := [member for member in followed if member.subscription]:
        messages.success(
            request, f"You now follow {_describe(followed)}. Their papers appear as their sites are checked."
        )
    if errors:
        messages.error(request, f"{pluralize(len(errors), 'researcher')} could not be followed. {errors[0]}")


def _follow_lists(
    request: HttpRequest, department: Department, follow: Callable[[Department, Settings], list[Subscription]]
) -> None:
    try:
        if follow(department, current()):
            messages.success(request, f"You now follow the shared list of {department.name}.")
    except InputError as error:
        messages.error(request, f"The shared list could not be followed. {error}")


def _describe(members: Sequence[Member]) -> str:
    return members[0].name if len(members) == 1 and members[0].name else pluralize(len(members), "researcher")
