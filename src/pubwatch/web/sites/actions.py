"""Views to edit, check, pause, move and remove a site, and to mark its pages."""

from urllib.parse import urljoin

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, site_key
from pubwatch.service.checks import queue
from pubwatch.service.checks.jobs import PENDING
from pubwatch.service.folder import corrections
from pubwatch.service.models import Subscription
from pubwatch.service.models.sites import is_among
from pubwatch.service.sites import history, moves, subscriptions, user_limits
from pubwatch.watchlist.addresses import MAX_URL_LENGTH, parse_address
from pubwatch.watchlist.labels import join_tags
from pubwatch.web.config import current
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user, own_site
from pubwatch.web.sites.forms import EditSiteForm, MarkPageForm
from pubwatch.web.sites.removals import redirect_after_removal, redirect_if_repeated

MAX_QUERY_LENGTH = 4000


@get_or_post
def edit_page(request: HttpRequest, id_: int) -> HttpResponse:
    subscription = _parent_site(request, id_)
    initial = {
        "name": subscription.researcher,
        "tags": join_tags(subscription.tags),
        "is_rendered": subscription.site.render,
    }
    form = EditSiteForm(post_data(request), initial=initial)
    form.fields["is_rendered"].disabled = not subscriptions.may_set_render(subscription)
    if form.is_valid():
        try:
            subscriptions.set_render(subscription, form.cleaned_data["is_rendered"], current())
        except InputError as error:
            form.add_error("is_rendered", str(error))
        else:
            subscriptions.set_name_and_tags(
                subscription, researcher=form.cleaned_data["name"], tags=form.cleaned_data["tags"]
            )
            return redirect("site", subscription.id)
    return render(request, "sites/edit.html", {"section": "sites", "subscription": subscription, "form": form})


@require_POST
def check(request: HttpRequest, id_: int) -> HttpResponse:
    subscription = _parent_site(request, id_)
    request_check(request, subscription)
    return _redirect_back(request, subscription)


@require_POST
def pause(request: HttpRequest, id_: int) -> HttpResponse:
    subscription = _parent_site(request, id_)
    if (paused := request.POST.get("paused")) not in ("0", "1"):
        raise BadRequest("A site is paused or it is not.")
    subscriptions.set_paused(subscription, paused == "1")
    return _redirect_back(request, subscription)


@require_POST
def remove(request: HttpRequest, id_: int) -> HttpResponse:
    if repeated := redirect_if_repeated(request):
        return repeated
    subscription = own_site(current_user(request), id_)
    subscriptions.unsubscribe(subscription)
    if subscription.part_of:
        _forget_outcomes(subscription.part_of)
        messages.success(request, "That page is no longer read as a list.")
        return redirect_after_removal(request, reverse("site", args=[subscription.part_of_id]))
    messages.success(request, f"You no longer follow {subscription.name}.")
    return redirect_after_removal(request, reverse("sites"))


@require_POST
def move(request: HttpRequest, id_: int) -> HttpResponse:
    """Follow the site at the address that it offers."""
    subscription = _parent_site(request, id_)
    try:
        subscription = moves.accept(subscription, request.POST.get("url", ""), current())
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "The site is followed at its new address from its next check.")
        request_check(request, subscription)
    return redirect("site", subscription.id)


@require_POST
def accept_loss(request: HttpRequest, id_: int) -> HttpResponse:
    subscription = _parent_site(request, id_)
    try:
        subscriptions.accept_loss(subscription)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("site", subscription.id)


@require_POST
def mark(request: HttpRequest, id_: int) -> HttpResponse:
    """Mark a page as a list, or as not a list."""
    subscription, form = _parent_site(request, id_), MarkPageForm(request.POST)
    try:
        if not form.is_valid():
            raise InputError("Give the address of the page.")
        _forget_outcomes(subscription)
        (_mark_as_list if form.cleaned_data["is_list"] else _exclude_page)(
            request, subscription, form.cleaned_data["url"]
        )
    except InputError as error:
        messages.error(request, str(error))
    return redirect("site", subscription.id)


def request_check(request: HttpRequest, subscription: Subscription) -> None:
    try:
        queue.request_check(subscription, current())
    except InputError as error:
        messages.warning(request, f"{subscription.name} is not checked now. {error}")


def _mark_as_list(request: HttpRequest, subscription: Subscription, raw: str) -> None:
    url = _resolve(subscription, raw)
    was_excluded = subscription.excludes(url)
    for marked in [each for each in subscription.not_lists if is_among(url, [each])]:
        corrections.exclude_page(subscription, marked, is_excluded=False)
    is_partial = any(page.url == url and page.others for page in history.list_pages([subscription])[subscription.id])
    if was_excluded or (_has_list(subscription, url) and not is_partial):
        messages.success(request, f"That page is read as a list{' again' if was_excluded else ' already'}.")
    elif not (part := user_limits.mark_as_list(subscription, url, current())).site.has_baseline:
        request_check(request, part)


def _resolve(subscription: Subscription, raw: str) -> str:
    """Return the URL of a page, which may be typed relative to its site, as "old.html" is."""
    if raw in subscription.not_lists:
        return raw
    try:
        return parse_address(raw).canonical
    except InputError:
        if ":" in raw or " " in raw or len(raw) > MAX_URL_LENGTH or raw.startswith("//"):
            raise
    site = subscription.site
    # The stored entry page has the last slash that the typed address may lack.
    entries = (url for url in site.pages.values_list("url", flat=True) if site_key(url) == site_key(site.url))
    return canonical_url(urljoin(next(entries, site.url), raw))


def _forget_outcomes(subscription: Subscription) -> None:
    """Delete the results of finished checks, whose counts a mark makes wrong."""
    subscription.user.crawls.filter(Q(subscription=subscription) | Q(subscription__part_of=subscription)).exclude(
        state__in=PENDING
    ).delete()


def _exclude_page(request: HttpRequest, subscription: Subscription, url: str) -> None:
    if not _has_list(subscription, url):
        raise InputError("That page is not one of this site's lists.")
    corrections.exclude_page(subscription, url)
    messages.success(request, "That page's items are out of your folder. You can undo this under Lists.")


def _has_list(subscription: Subscription, url: str) -> bool:
    return subscription.site.pages.filter(url=url).exclude(index="").exists()


def _parent_site(request: HttpRequest, id_: int) -> Subscription:
    subscription = own_site(current_user(request), id_)
    return subscription.part_of or subscription


def _redirect_back(request: HttpRequest, subscription: Subscription) -> HttpResponse:
    """Redirect to the site, or to the table of sites if the form included the table's query."""
    if (query := request.POST.get("table")) is None:
        return redirect("site", subscription.id)
    return redirect(reverse("sites", query=QueryDict(query[:MAX_QUERY_LENGTH])))
