"""Starting the survey of a department, and waiting for it."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from pubwatch.errors import InputError
from pubwatch.service.checks import queue
from pubwatch.service.models import Crawl, Member
from pubwatch.service.sites import departments
from pubwatch.web.config import current
from pubwatch.web.ownership import own_crawl, own_department, user_of
from pubwatch.web.posting import get_or_post, posted
from pubwatch.web.sites.forms import AddressField

DEPARTMENTS_ON_A_PAGE = 50


class NewSurvey(forms.Form):
    url = AddressField(label="Address", help_text="A department's home page, or best of all its list of people.")


@get_or_post
def discover_page(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), NewSurvey(posted(request))
    if form.is_valid():
        try:
            return redirect("discovery", queue.ask_discovery(user, form.cleaned_data["url"], current()).id)
        except InputError as problem:
            form.add_error("url", str(problem))
    present = Q(members__left_at=None)
    earlier = user.departments.order_by("-surveyed_at").annotate(
        found=Count("members", filter=present & Q(members__status=Member.Status.FOUND)),
        uncertain=Count("members", filter=present & Q(members__status=Member.Status.UNCERTAIN)),
        followed=Count("members", filter=Q(members__status=Member.Status.FOLLOWED)),
    )
    page = Paginator(earlier, DEPARTMENTS_ON_A_PAGE).get_page(request.GET.get("page"))
    context = {"section": "discover", "form": form, "page": page}
    return render(request, "discover/start.html", context | {"pending": queue.pending(user).filter(subscription=None)})


@require_safe
def crawl_page(request: HttpRequest, id_: int) -> HttpResponse:
    crawl = own_crawl(user_of(request), id_)
    if crawl.subscription_id:
        return redirect("site", crawl.subscription_id)
    if crawl.state == Crawl.State.DONE and crawl.department_id:
        return redirect("department", crawl.department_id)
    context = {"section": "discover", "crawl": crawl, "form": NewSurvey(initial={"url": crawl.url})}
    return render(request, "discover/crawl.html", context)


@require_POST
def look_again(request: HttpRequest, id_: int) -> HttpResponse:
    department = own_department(user_of(request), id_)
    try:
        return redirect("discovery", queue.ask_discovery(department.user, department.url, current()).id)
    except InputError as problem:
        messages.warning(request, str(problem))
        return redirect("department", department.id)


@require_POST
def forget(request: HttpRequest, id_: int) -> HttpResponse:
    department = own_department(user_of(request), id_)
    departments.forget(department)
    messages.success(request, f"{department.url} is forgotten. The sites that you follow stay.")
    return redirect("discover")
