"""The folder's page."""

from collections.abc import Iterable
from html import escape

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST, require_safe

from pubwatch.service.accounts import tokens
from pubwatch.service.display_text import pluralize
from pubwatch.service.folder import entries
from pubwatch.service.models.sites import short_url
from pubwatch.web.feeds.views import FEED_TABS, feed_query
from pubwatch.web.folder.exports import EXPORT_FORMATS
from pubwatch.web.folder.paging import get_page
from pubwatch.web.folder.view import STATUSES, TABS, TYPES, FolderView, parse_view

#: These are offered only while they have papers.
RARE_TABS: tuple[entries.Tab, ...] = ("not-in-crossref", "hidden")
#: These are folded away until one of them is set.
MORE_FILTERS = frozenset({"researcher", "type", "status", "changed_since"})


@require_safe
def folder_page(request: HttpRequest) -> HttpResponse:
    view = parse_view(request)
    page, doubtful, unread = get_page(view, request.GET), view.rows("doubtful").count(), view.count_unread()
    is_offered = {"doubtful": doubtful > 0} | {tab: entries.select(view.user, tab).exists() for tab in RARE_TABS}
    context = {
        "section": "folder",
        "view": view,
        "page": page,
        "entries": entries.load_by_ids(page.ids),
        "unread": unread,
        "newest": view.newest_unread(),
        "tabs": {shown: name for shown, name in TABS.items() if shown == view.shown or is_offered.get(shown, True)},
        "doubtful": doubtful,
        "undated": view.count_undated(),
        "files": EXPORT_FORMATS,
        "has_feed": view.shown in FEED_TABS,
        "feed": _feed(view),
    }
    return render(request, "folder/folder.html", context | _choices(view))


@require_POST
@transaction.atomic
def read_all(request: HttpRequest) -> HttpResponse:
    """Mark the view's papers as read, except those added since the page was shown."""
    rows, newest = parse_view(request).rows(), request.POST.get("newest", "")
    if not (newest.isascii() and newest.isdecimal() and len(newest) < 18):
        raise BadRequest("The newest paper that was shown is missing.")
    marked = rows.filter(is_read=False, id__lte=int(newest)).update(is_read=True)
    messages.success(request, f"Marked {pluralize(marked, 'paper')} as read.")
    return redirect(reverse("folder", query=request.GET))


def _choices(view: FolderView) -> dict[str, object]:
    """Return the options for the filters."""
    user = view.user
    rows = list(user.subscriptions.filter(part_of=None).values_list("id", "researcher", "url", "tags"))
    sites = ((id_, researcher or short_url(url)) for id_, researcher, url, _ in rows)
    years = {*user.entries.filter(is_present=True).values_list("year", flat=True).distinct()}
    researchers, chosen = user.researchers.filter(is_followed=True).values_list("id", "name"), view.wanted.year
    return {
        "sites": _options(sites, view.filters.get("site")),
        "researchers": _options(researchers, view.researcher and view.researcher.id),
        "types": TYPES,
        "statuses": STATUSES,
        "has_more_filters": not MORE_FILTERS.isdisjoint(view.filters),
        "has_undated": None in years or chosen == "none",
        "tags": sorted({tag.casefold(): tag for *_, tags in rows for tag in tags}.values(), key=str.casefold),
        "years": sorted((year for year in {*years, chosen} if isinstance(year, int)), reverse=True),
        "is_waiting": user.subscriptions.filter(site__checked_at=None).exists,
    }


def _options(names: Iterable[tuple[int, str]], chosen: object) -> SafeString:
    """Built here because, for 1,000 options, a template loop would use a quarter of the page's time budget."""
    ordered = sorted(names, key=lambda each: each[1].casefold())
    options = (f'<option value="{id_}"{" selected" * (id_ == chosen)}>{escape(name)}</option>' for id_, name in ordered)
    return SafeString("".join(options))


def _feed(view: FolderView) -> str:
    if view.shown not in FEED_TABS or not (secret := tokens.feed_secret(view.user)):
        return ""
    return reverse("feed", args=[secret], query=feed_query(view))
