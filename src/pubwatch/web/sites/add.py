"""Views to add one site or import many."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from pubwatch.errors import InputError
from pubwatch.service.sites import user_limits, watchlists
from pubwatch.web.config import current
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user
from pubwatch.web.sites.actions import request_check
from pubwatch.web.sites.forms import AddSiteForm, ImportForm

MAX_MESSAGES = 1000


@get_or_post
def add_page(request: HttpRequest) -> HttpResponse:
    form = AddSiteForm(post_data(request))
    if form.is_valid():
        given = form.cleaned_data
        try:
            subscription, is_new = user_limits.add_site(
                current_user(request), given["url"], current(), researcher=given["name"], tags=given["tags"]
            )
        except InputError as error:
            form.add_error(None, str(error))
        else:
            if not is_new:
                messages.info(request, "You already follow this site.")
            if not subscription.site.has_baseline:
                request_check(request, subscription)
            return redirect("site", subscription.id)
    return render(request, "sites/add.html", {"section": "sites", "form": form})


@get_or_post
def import_page(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        given = form.cleaned_data
        result = watchlists.import_sites(current_user(request), given["sites"], current(), given["tags"])
        remarks = {"refusals": result.refusals[:MAX_MESSAGES], "warnings": result.warnings[:MAX_MESSAGES]}
        request.session["imported"] = asdict(result) | remarks | {"refused": len(result.refusals)}
        return redirect("import-sites")
    context = {"section": "sites", "form": form, "imported": request.session.pop("imported", None)}
    return render(request, "sites/import.html", context)
