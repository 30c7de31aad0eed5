"""Views to add one site or import many."""

from collections import Counter

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from pubwatch.errors import InputError
from pubwatch.service.sites import imports, user_limits
from pubwatch.web.config import current
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user
from pubwatch.web.sites.actions import request_check
from pubwatch.web.sites.forms import AddSiteForm, ImportForm

PAGE_SIZE = 200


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
                is_kept = given["name"] not in ("", subscription.researcher)
                kept = " It keeps its name, which you can change under Edit." if is_kept else ""
                messages.info(request, f"You already follow this site.{kept}")
            if not subscription.site.has_baseline or subscription.site.is_moving:
                request_check(request, subscription)
            return redirect("site", subscription.id)
    return render(request, "sites/add.html", {"section": "sites", "form": form})


@get_or_post
def import_page(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    user = current_user(request)
    if form.is_valid():
        given = form.cleaned_data
        report = imports.import_sites(user, given["sites"], given["name"], current(), given["tags"])
        return redirect("import-report", report.id)
    earlier = user.imports.only("name", "at", "user").order_by("-id")
    return render(request, "sites/import.html", {"section": "sites", "form": form, "earlier": earlier})


@require_safe
def report_page(request: HttpRequest, id_: int) -> HttpResponse:
    """Show what became of each row of an import, beginning with those that were not taken."""
    user = current_user(request)
    report = get_object_or_404(user.imports, id=id_)
    counts = Counter(row["outcome"] for row in report.rows)
    rows = sorted(report.rows, key=lambda row: row["outcome"] != imports.REFUSED)
    context = {
        "section": "sites",
        "report": report,
        "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        "followed": set(user.subscriptions.values_list("id", flat=True)),
        "added": counts[imports.ADDED],
        "already_followed": counts[imports.ALREADY_FOLLOWED],
        "repeated": counts[imports.REPEATED],
        "refused": counts[imports.REFUSED],
    }
    return render(request, "sites/imported.html", context)
