"""One paper: its versions and sites, its corrections, and its marks."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from pubwatch.service.folder import corrections, entries, provenance, regrouping
from pubwatch.web import config
from pubwatch.web.folder.forms import CitationForm
from pubwatch.web.folder.returning import next_url
from pubwatch.web.folder.view import parse_view
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user, own_entry

MARKS = {"read": "is_read", "starred": "is_starred", "hidden": "is_hidden", "confirmed": "is_confirmed"}


@get_or_post
def paper_page(request: HttpRequest, publication: str) -> HttpResponse:
    user = current_user(request)
    [entry] = entries.load([own_entry(user, publication)])
    form = CitationForm(entry.citation, post_data(request))
    if (is_undone := "undo" in request.POST) or form.is_valid():
        if is_undone:
            corrections.undo_edits(entry.row)
        else:
            corrections.edit(entry.row, form.changes)
        messages.success(
            request, "Saved. Only you see your corrections." if entry.row.edits else _describe_unedited(entry)
        )
        return redirect(next_url(request) or reverse("paper", args=[entry.id]))
    context = {
        "section": "folder",
        "entry": entry,
        "form": form,
        "article": provenance.find_article(entry),
        "fields": provenance.list_fields(entry),
        "abstract_source": provenance.find_source(entry, "abstract"),
        "can_complete": bool(config.current().indexes),
        "back": next_url(request),
        "sites": list(
            {each.subscription.part_of_id or each.subscription.id: each.subscription for each in entry.versions}.items()
        ),
        "merged": regrouping.list_merged(entry.row),
        "partings": regrouping.list_partings(entry.row),
    }
    return render(request, "folder/paper.html", context)


def _describe_unedited(entry: entries.FolderEntry) -> str:
    if entry.row.is_added and not entry.versions:
        return "It is as you added it."
    is_completed = entries.best_citation(entry.row, entry.versions).completed_from
    return "It is as the site and the indexes give it." if is_completed else "It is as printed."


@require_POST
def mark(request: HttpRequest, publication: str) -> HttpResponse:
    """Set a mark. It is not toggled, so a repeated click does no harm."""
    user = current_user(request)
    row = own_entry(user, publication)
    if not (marks := {field: request.POST[name] == "1" for name, field in MARKS.items() if name in request.POST}):
        raise BadRequest("No mark is given.")
    view = parse_view(request)
    corrections.mark(row, **marks)
    if not request.accepts("text/html"):
        return JsonResponse({"unread": view.count_unread(), "has_unread": view.newest_unread() is not None})
    if marks.get("is_hidden"):
        messages.success(request, "The paper is hidden. The tab Hidden has it, should you want it back.")
    elif marks.get("is_confirmed"):
        messages.success(request, "Confirmed. The paper is in your folder.")
    return redirect(next_url(request) or "folder")
