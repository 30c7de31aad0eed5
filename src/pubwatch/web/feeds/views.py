"""The feed of a view of the folder. The secret in its URL authenticates the user."""

from uuid import NAMESPACE_URL, UUID, uuid5

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import get_conditional_response, set_response_etag
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from pubwatch.service.accounts import tokens
from pubwatch.service.folder import entries
from pubwatch.service.models import Token
from pubwatch.web.config import base_url
from pubwatch.web.feeds.atom import Notice, PaperFeed
from pubwatch.web.folder.view import STATUSES, TYPES, FolderView, parse_view

MAX_ENTRIES = 100
#: The tabs that have a feed, and the papers in it. A feed reader keeps its own record of what is unread.
FEED_TABS: dict[entries.Tab, entries.Tab] = {"all": "new", "unread": "new", "starred": "starred"}


@login_not_required
@require_safe
def feed(request: HttpRequest, secret: str) -> HttpResponse:
    if not (user := tokens.authenticate(Token.Kind.FEED, secret)):
        raise Http404
    try:
        view = parse_view(request, user)
    except BadRequest:
        raise Http404 from None
    if view.shown not in FEED_TABS:
        raise Http404
    home, query = base_url() + reverse("folder"), urlencode(feed_query(view))
    atom = PaperFeed(_feed_id(view), title=f"pubwatch: {_subject(view)}", link=f"{home}?{query}" if query else home)
    rows = view.rows(FEED_TABS[view.shown])
    for entry in entries.load_by_ids(list(rows.values_list("id", flat=True)[:MAX_ENTRIES])):
        atom.add_paper(entry, base_url() + reverse("paper", args=[entry.id]))
    if not atom.items:
        atom.add_notice(_empty_notice(view), user.date_joined)
    headers = {"Cache-Control": "private, no-cache", "X-Robots-Tag": "noindex"}
    response = HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type, headers=headers)
    # No Last-Modified: a correction or a new tag changes the feed without changing any of its dates.
    set_response_etag(response)
    return get_conditional_response(request, etag=response["ETag"], response=response) or response


def feed_query(view: FolderView) -> dict[str, str | int]:
    """Return the query parameters of a view's feed."""
    return view.filters | ({"show": "starred"} if view.shown == "starred" else {})


def _feed_id(view: FolderView) -> UUID:
    """The id stays the same when the secret or the server's URL changes."""
    user, site = view.user, view.site.id if view.site else None
    name = f"pubwatch:{user.id}:{int(user.date_joined.timestamp())}:{site}:{view.tag.casefold()}"
    others = urlencode({key: value for key, value in feed_query(view).items() if key not in ("site", "tag")})
    return uuid5(NAMESPACE_URL, f"{name}:{others}" if others else name)


def _subject(view: FolderView) -> str:
    starred, site = "starred" if view.shown == "starred" else "", view.site.name if view.site else ""
    wanted, changed_since = view.wanted, view.filters.get("changed_since")
    parts = (
        *(starred, site, view.researcher.name if view.researcher else "", view.tag),
        view.query and f"search for {view.query}",
        *(TYPES[each].lower() for each in wanted.types),
        *(STATUSES[each].lower() for each in wanted.statuses),
        "no year" if wanted.year == "none" else str(wanted.year or ""),
        f"changed since {changed_since}" if changed_since else "",
    )
    return ", ".join(filter(None, parts)) or "new papers"


def _empty_notice(view: FolderView) -> Notice:
    if view.tag and not entries.subscription_ids(view.user, tag=view.tag):
        text = "It may have been renamed or removed. Choose a tag in your folder, and take its feed from Export."
        return Notice("no tag", f"None of your sites has the tag “{view.tag}”", text)
    if view.shown == "starred":
        return Notice("welcome", "No starred papers yet", "A paper appears here when you star it.")
    text = "A paper appears here when a check finds that it was added. Those that were there before are in your folder."
    return Notice("welcome", "No new papers yet", text)
