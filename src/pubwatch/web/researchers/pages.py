"""The list of researchers, and each one's page."""

from itertools import groupby

from django import forms
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from pubwatch.service.folder import entries
from pubwatch.service.models import Credit
from pubwatch.service.researchers import overview, queries
from pubwatch.text.search import fold, parse_query
from pubwatch.watchlist.labels import distinct_tags
from pubwatch.web.ownership import current_user, own_researcher

PEOPLE_PER_PAGE, PAPERS_PER_PAGE = 100, 50
#: More papers that wait are shown once these are settled.
MAX_CLAIMS = 200


class _Search(forms.Form):
    q = forms.CharField(required=False, max_length=500)
    tag = forms.CharField(required=False, max_length=500)
    waiting = forms.BooleanField(required=False)


@require_safe
def list_page(request: HttpRequest) -> HttpResponse:
    user, form = current_user(request), _Search(request.GET)
    if not form.is_valid():
        raise BadRequest("This is no search for researchers.")
    given, waiting = form.cleaned_data, overview.count_waiting(user)
    terms = parse_query(given["q"])
    found = [
        each
        for each in queries.list_researchers(user, [given["tag"]] if given["tag"] else ())
        if all(term in fold(" ".join([*each.names, each.orcid])) for term in terms)
    ]
    with_waiting = [each for each in found if each.id in waiting]
    page = Paginator(with_waiting if given["waiting"] else found, PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    tags = distinct_tags([tag for theirs in user.subscriptions.values_list("tags", flat=True) for tag in theirs])
    context = {"given": given, "page": page, "rows": overview.summarize(list(page)), "tags": sorted(tags, key=fold)}
    counts = {"total": len(found), "with_waiting": len(with_waiting)}
    return render(request, "researchers/list.html", context | counts | {"section": "researchers"})


@require_safe
def researcher_page(request: HttpRequest, id_: int) -> HttpResponse:
    researcher = own_researcher(current_user(request), id_)
    ids = overview.select_papers(researcher).values_list("id", flat=True)
    page = Paginator(ids, PAPERS_PER_PAGE).get_page(request.GET.get("page"))
    waiting = overview.list_claims(researcher, Credit.State.WAITING, MAX_CLAIMS)
    context = {
        "section": "researchers",
        "researcher": researcher,
        "summary": overview.summarize([researcher])[0],
        "members": researcher.members.filter(subscription=None).select_related("department"),
        "waiting": [(name, list(claims)) for name, claims in groupby(waiting, lambda claim: claim.credit.author)],
        "rejected": overview.list_claims(researcher, Credit.State.REJECTED, MAX_CLAIMS),
        "coauthors": overview.list_coauthors(researcher),
        "page": page,
        "entries": entries.load_by_ids(list(page)),
    }
    return render(request, "researchers/researcher.html", context)
