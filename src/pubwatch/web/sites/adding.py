"""Adding one site, or a list of them."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from pubwatch.errors import InputError
from pubwatch.service.sites import quota, watchlists
from pubwatch.web.config import current
from pubwatch.web.ownership import user_of
from pubwatch.web.posting import get_or_post, posted
from pubwatch.web.sites.actions import ask_check
from pubwatch.web.sites.forms import Import, NewSite

MOST_REMARKS = 1000


@get_or_post
def add_page(request: HttpRequest) -> HttpResponse:
    form = NewSite(posted(request))
    if form.is_valid():
        given = form.cleaned_data
        try:
            subscription, is_new = quota.add_site(
                user_of(request), given["url"], current(), researcher=given["name"], tags=given["tags"]
            )
        except InputError as problem:
            form.add_error(None, str(problem))
        else:
            if not is_new:
                messages.info(request, "You already follow this site.")
            if not subscription.site.has_baseline:
                ask_check(request, subscription)
            return redirect("site", subscription.id)
    return render(request, "sites/add.html", {"section": "sites", "form": form})


@get_or_post
def import_page(request: HttpRequest) -> HttpResponse:
    form = Import(request.POST, request.FILES) if request.method == "POST" else Import()
    if form.is_valid():
        given = form.cleaned_data
        result = watchlists.import_sites(user_of(request), given["sites"], current(), given["tags"])
        remarks = {"refusals": result.refusals[:MOST_REMARKS], "warnings": result.warnings[:MOST_REMARKS]}
        request.session["imported"] = asdict(result) | remarks | {"refused": len(result.refusals)}
        return redirect("import-sites")
    context = {"section": "sites", "form": form, "imported": request.session.pop("imported", None)}
    return render(request, "sites/import.html", context)
