"""The folder's page."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from pubwatch.service import folder, tokens
from pubwatch.service.models import Subscription, User
from pubwatch.service.web.filters import counted
from pubwatch.service.web.folder.exporting import FILES
from pubwatch.service.web.folder.view import TABS, View, view_of

PAPERS_ON_A_PAGE = 50


@require_safe
def folder_page(request: HttpRequest) -> HttpResponse:
    view = view_of(request)
    ids = view.rows().values_list("id", flat=True)
    # A search takes all its ids, so that it reads the folder once for both its count and its page.
    page = Paginator(list(ids) if view.query else ids, PAPERS_ON_A_PAGE).get_page(request.GET.get("page"))
    counts = view.user.entries.filter(is_present=True).aggregate(
        unread=Count("id", filter=Q(is_read=False, is_hidden=False)),
        hidden=Count("id", filter=Q(is_hidden=True)),
        newest=Max("id"),
    )
    tabs = {shown: name for shown, name in TABS.items() if shown != "hidden" or counts["hidden"] or shown == view.shown}
    context = {"section": "folder", "view": view, "page": page, "tabs": tabs, "unread": counts["unread"]}
    entries = folder.entries_numbered(list(page))
    offers = {"files": FILES, "feed": _feed(view), "newest": counts["newest"]}
    return render(request, "folder/folder.html", context | {"entries": entries} | offers | _choices(view.user))


@require_POST
def read_all(request: HttpRequest) -> HttpResponse:
    """Marks the view as read, but for what has come since it was shown."""
    rows, newest = view_of(request).rows(), request.POST.get("newest", "")
    if not (newest.isascii() and newest.isdecimal() and len(newest) < 18):
        raise BadRequest("The newest paper that was shown is missing.")
    marked = rows.filter(is_read=False, id__lte=int(newest)).update(is_read=True)
    messages.success(request, f"Marked {counted(marked, 'paper')} as read.")
    return redirect(reverse("folder", query=request.GET))


def _choices(user: User) -> dict[str, object]:
    """What there is to filter by."""
    rows = list(user.subscriptions.filter(part_of=None).values_list("id", "researcher", "url", "tags"))
    sites = [(id_, researcher or Subscription(url=url).name) for id_, researcher, url, _ in rows]
    years = (
        user.entries.filter(is_present=True)
        .exclude(year=None)
        .values_list("year", flat=True)
        .distinct()
        .order_by("-year")
    )
    return {
        "sites": sorted(sites, key=lambda site: site[1].casefold()),
        "tags": sorted({tag.casefold(): tag for *_, tags in rows for tag in tags}.values(), key=str.casefold),
        "years": list(years),
        "is_waiting": user.subscriptions.filter(site__checked_at=None).exists(),
    }


def _feed(view: View) -> str:
    if not (secret := tokens.feed_secret(view.user)):
        return ""
    narrowed = {"site": view.site.id} if view.site else {"tag": view.tag} if view.tag else {}
    return reverse("feed", args=[secret], query=narrowed)
