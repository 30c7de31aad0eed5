"""Views to start a department survey and show its progress."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from pubwatch.errors import InputError
from pubwatch.service.checks import queue
from pubwatch.service.models import Crawl, Member
from pubwatch.service.sites import departments
from pubwatch.web.config import current
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user, own_crawl, own_department
from pubwatch.web.sites.forms import AddressField
from pubwatch.web.sites.removals import redirect_after_removal, redirect_if_repeated

PAGE_SIZE = 50


class SurveyForm(forms.Form):
    url = AddressField(label="Address", help_text="A department's home page, or best of all its list of people.")


@get_or_post
def discover_page(request: HttpRequest) -> HttpResponse:
    user, form = current_user(request), SurveyForm(post_data(request))
    if form.is_valid():
        try:
            return redirect("discovery", queue.request_discovery(user, form.cleaned_data["url"], current()).id)
        except InputError as error:
            form.add_error("url", str(error))
    present = Q(members__left_at=None)
    earlier = user.departments.order_by("-surveyed_at").annotate(
        found=Count("members", filter=present & Q(members__status=Member.Status.FOUND)),
        uncertain=Count("members", filter=present & Q(members__status=Member.Status.UNCERTAIN)),
        unfollowable=Count("members", filter=present & Q(members__status=Member.Status.UNFOLLOWABLE)),
        followed=Count("members", filter=Q(members__status=Member.Status.FOLLOWED)),
    )
    page = Paginator(earlier, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"section": "discover", "form": form, "page": page}
    return render(request, "discover/start.html", context | {"pending": queue.pending(user).filter(subscription=None)})


@require_safe
def crawl_page(request: HttpRequest, id_: int) -> HttpResponse:
    crawl = own_crawl(current_user(request), id_)
    if crawl.subscription_id:
        return redirect("site", crawl.subscription_id)
    if crawl.state == Crawl.State.DONE and crawl.department_id:
        return redirect("department", crawl.department_id)
    context = {"section": "discover", "crawl": crawl, "form": SurveyForm(initial={"url": crawl.url})}
    return render(request, "discover/crawl.html", context)


@require_POST
def survey_again(request: HttpRequest, id_: int) -> HttpResponse:
    department = own_department(current_user(request), id_)
    try:
        return redirect("discovery", queue.request_discovery(department.user, department.url, current()).id)
    except InputError as error:
        messages.warning(request, str(error))
        return redirect("department", department.id)


@require_POST
def forget(request: HttpRequest, id_: int) -> HttpResponse:
    if repeated := redirect_if_repeated(request):
        return repeated
    department = own_department(current_user(request), id_)
    departments.delete(department)
    messages.success(request, f"{department.url} is forgotten. The sites that you follow stay.")
    return redirect_after_removal(request, reverse("discover"))
