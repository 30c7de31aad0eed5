"""Merge two papers, part a version from a paper, and undo either."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from pubwatch.errors import InputError
from pubwatch.service.folder import entries, regrouping
from pubwatch.service.folder.lookup import find_entry
from pubwatch.web.folder.returning import next_url, paper_url
from pubwatch.web.folder.view import parse_view
from pubwatch.web.form_views import get_or_post
from pubwatch.web.ownership import current_user, own_entry

MAX_CANDIDATES = 20
#: The search starts with this many of the longest words of the title.
SUGGESTED_WORDS = 2


@get_or_post
def merge(request: HttpRequest, publication: str) -> HttpResponse:
    """Search for the other paper, and merge it into this one."""
    if request.method == "POST":
        return _merge(request, publication)
    user = current_user(request)
    [entry] = entries.load([own_entry(user, publication)])
    longest = sorted((entry.citation.title or "").split(), key=len, reverse=True)[:SUGGESTED_WORDS]
    query = parse_view(request).query if "q" in request.GET else " ".join(word.strip('.,:;?!"') for word in longest)
    rows = entries.select(user, query=query, with_doubtful=True).exclude(id=entry.row.id)
    ids = list(rows.values_list("id", flat=True)[: MAX_CANDIDATES + 1])
    context = {
        "section": "folder",
        "entry": entry,
        "query": query,
        "back": next_url(request),
        "candidates": entries.load_by_ids(ids[:MAX_CANDIDATES]),
        "has_more": len(ids) > MAX_CANDIDATES,
    }
    return render(request, "folder/merge.html", context)


@transaction.atomic
def _merge(request: HttpRequest, publication: str) -> HttpResponse:
    user = current_user(request)
    row = own_entry(user, publication)
    if (other := own_entry(user, _posted(request, "other"))) != row:
        regrouping.merge(row, other)
        messages.success(request, "Merged. Only you see them as one paper.")
    else:
        messages.success(request, "These are one paper already.")
    return redirect(paper_url(request, row.shown_id))


@require_POST
@transaction.atomic
def unmerge(request: HttpRequest, publication: str) -> HttpResponse:
    user, posted = current_user(request), _posted_id(request, "entry")
    merged = {each.row.id: each.row for each in regrouping.list_merged(own_entry(user, publication))}
    if posted in merged:
        regrouping.unmerge(merged[posted])
    elif not user.entries.filter(id=posted, merged_into=None).exists():  # or else the request is a repeat
        raise Http404
    messages.success(request, "They are two papers again.")
    return _redirect_to_paper(request, publication)


@require_POST
@transaction.atomic
def part(request: HttpRequest, publication: str) -> HttpResponse:
    user, posted = current_user(request), _posted_id(request, "version")
    [entry] = entries.load([own_entry(user, publication)])
    try:
        if version := next((each for each in entry.versions if each.row.id == posted), None):
            regrouping.part(entry.row, version.row)
        elif not user.partings.filter(citation=posted).exists():  # or else the request is a repeat
            raise Http404
        messages.success(request, "That version is now a paper of its own, for you alone.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect(paper_url(request, entry.id))


@require_POST
@transaction.atomic
def rejoin(request: HttpRequest, publication: str) -> HttpResponse:
    posted = _posted_id(request, "version")
    [entry] = entries.load([own_entry(current_user(request), publication)])
    if parting := next((each for each in regrouping.list_partings(entry.row) if each.citation_id == posted), None):
        regrouping.rejoin(parting)
    elif all(each.row.id != posted for each in entry.versions):  # or else the request is a repeat
        raise Http404
    messages.success(request, "They are one paper again.")
    return _redirect_to_paper(request, publication)


def _redirect_to_paper(request: HttpRequest, publication: str) -> HttpResponse:
    """Go to the folder instead if the paper has left it, because no followed site lists what remains of it."""
    row = find_entry(current_user(request), publication)
    return redirect(paper_url(request, row.shown_id) if row else next_url(request) or "folder")


def _posted(request: HttpRequest, name: str) -> str:
    if not (value := request.POST.get(name)):
        raise BadRequest(f"The field {name} is missing.")
    return value


def _posted_id(request: HttpRequest, name: str) -> int:
    text = _posted(request, name)
    if not (text.isascii() and text.isdecimal() and len(text) < 18):
        raise Http404
    return int(text)
