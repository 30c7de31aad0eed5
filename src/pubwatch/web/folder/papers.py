"""One paper: where it was found, its corrections, and its marks."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from pubwatch.service.folder import corrections, entries
from pubwatch.web.folder.forms import CitationForm
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user, own_entry

MARKS = {"read": "is_read", "starred": "is_starred", "hidden": "is_hidden"}


@get_or_post
def paper_page(request: HttpRequest, publication: UUID) -> HttpResponse:
    user = current_user(request)
    [entry] = entries.load([own_entry(user, publication)])
    form = CitationForm.of(entry.citation, post_data(request))
    if (is_undone := "undo" in request.POST) or form.is_valid():
        corrections.edit(entry.row, {} if is_undone else form.cleaned_data)
        messages.success(request, "Saved. Only you see your corrections." if entry.row.edits else "It is as printed.")
        return redirect("paper", publication)
    sightings = entries.site_citations(user.id, [publication]).get(publication, [])
    context = {"section": "folder", "entry": entry, "form": form, "sightings": sightings}
    return render(request, "folder/paper.html", context)


@require_POST
def mark(request: HttpRequest, publication: UUID) -> HttpResponse:
    """Set a mark. It is not toggled, so a repeated click does no harm."""
    user = current_user(request)
    row = own_entry(user, publication)
    if not (marks := {field: request.POST[name] == "1" for name, field in MARKS.items() if name in request.POST}):
        raise BadRequest("No mark is given.")
    corrections.mark(row, **marks)
    if not request.accepts("text/html"):
        return JsonResponse({"unread": entries.select(user, "unread").count()})
    if marks.get("is_hidden"):
        messages.success(request, "The paper is hidden. The tab Hidden has it, should you want it back.")
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "folder")
