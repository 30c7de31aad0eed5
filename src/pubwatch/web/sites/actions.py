"""What a user does to a site."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from pubwatch.errors import InputError
from pubwatch.service.checks import queue
from pubwatch.service.folder import corrections
from pubwatch.service.models import Subscription
from pubwatch.service.sites import quota, subscriptions
from pubwatch.service.sites.validation import address_of
from pubwatch.web.config import current
from pubwatch.web.ownership import own_site, user_of
from pubwatch.web.posting import get_or_post, posted
from pubwatch.web.sites.forms import Editing, Mark, tags_text

LONGEST_QUERY = 4000


@get_or_post
def edit_page(request: HttpRequest, id_: int) -> HttpResponse:
    subscription = _whole_site(request, id_)
    initial = {
        "name": subscription.researcher,
        "tags": tags_text(subscription.tags),
        "is_rendered": subscription.site.render,
    }
    form = Editing(posted(request), initial=initial)
    form.fields["is_rendered"].disabled = not subscriptions.may_set_render(subscription)
    if form.is_valid():
        try:
            subscriptions.set_render(subscription, form.cleaned_data["is_rendered"], current())
        except InputError as problem:
            form.add_error("is_rendered", str(problem))
        else:
            subscriptions.describe(subscription, researcher=form.cleaned_data["name"], tags=form.cleaned_data["tags"])
            return redirect("site", subscription.id)
    return render(request, "sites/edit.html", {"section": "sites", "subscription": subscription, "form": form})


@require_POST
def check(request: HttpRequest, id_: int) -> HttpResponse:
    subscription = _whole_site(request, id_)
    ask_check(request, subscription)
    return _back(request, subscription)


@require_POST
def pause(request: HttpRequest, id_: int) -> HttpResponse:
    subscription = _whole_site(request, id_)
    if (paused := request.POST.get("paused")) not in ("0", "1"):
        raise BadRequest("A site is paused or it is not.")
    subscriptions.set_paused(subscription, paused == "1")
    return _back(request, subscription)


@require_POST
def remove(request: HttpRequest, id_: int) -> HttpResponse:
    subscription = own_site(user_of(request), id_)
    subscriptions.end(subscription)
    if subscription.part_of_id:
        messages.success(request, "That page is no longer read as a list.")
        return redirect("site", subscription.part_of_id)
    messages.success(request, f"You no longer follow {subscription.name}.")
    return redirect("sites")


@require_POST
def mark(request: HttpRequest, id_: int) -> HttpResponse:
    """Say that a page is a list, or that it is none."""
    subscription, form = _whole_site(request, id_), Mark(request.POST)
    try:
        if not form.is_valid():
            raise InputError("Give the address of the page.")
        (_mark_as_list if form.cleaned_data["is_list"] else _set_aside)(request, subscription, form.cleaned_data["url"])
    except InputError as problem:
        messages.error(request, str(problem))
    return redirect("site", subscription.id)


def ask_check(request: HttpRequest, subscription: Subscription) -> None:
    try:
        queue.ask_check(subscription, current())
    except InputError as problem:
        messages.warning(request, f"{subscription.name} is not checked now. {problem}")


def _mark_as_list(request: HttpRequest, subscription: Subscription, typed: str) -> None:
    url = address_of(typed)
    if was_aside := url in subscription.not_lists:
        corrections.set_aside(subscription, url, is_aside=False)
    if was_aside or _has_list(subscription, url):
        messages.success(request, f"That page is read as a list{' again' if was_aside else ' already'}.")
    elif not (part := quota.mark_as_list(subscription, url, current())).site.has_baseline:
        ask_check(request, part)


def _set_aside(request: HttpRequest, subscription: Subscription, url: str) -> None:
    if not _has_list(subscription, url):
        raise InputError("That page is not one of this site's lists.")
    corrections.set_aside(subscription, url)
    messages.success(request, "That page's items are out of your folder. You can undo this under Lists.")


def _has_list(subscription: Subscription, url: str) -> bool:
    return subscription.site.pages.filter(url=url).exclude(index="").exists()


def _whole_site(request: HttpRequest, id_: int) -> Subscription:
    subscription = own_site(user_of(request), id_)
    return subscription.part_of or subscription


def _back(request: HttpRequest, subscription: Subscription) -> HttpResponse:
    """A button in the table of sites sends the table's query along."""
    if (query := request.POST.get("table")) is None:
        return redirect("site", subscription.id)
    return redirect(reverse("sites", query=QueryDict(query[:LONGEST_QUERY])))
