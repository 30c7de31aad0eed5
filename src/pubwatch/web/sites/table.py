"""The table of all sites, and its exports."""

from collections import Counter
from typing import NamedTuple

from django import forms
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from pubwatch.service.checks import queue
from pubwatch.service.models import Subscription, User
from pubwatch.service.sites import health, subscriptions, watchlists
from pubwatch.text.search import fold, parse_query
from pubwatch.web.ownership import current_user

PAGE_SIZE = 50


class Badge(NamedTuple):
    """How a site's status is shown: its query value, label and colour."""

    key: str
    label: str
    tone: str = ""


BADGES: dict[health.SiteStatus, Badge] = {
    "ok": Badge("ok", "OK", "success"),
    "failing": Badge("failing", "Failing", "error"),
    "main list lost": Badge("list-lost", "Main list lost", "error"),
    "no list found": Badge("no-list", "No list found", "warning"),
    "not checked yet": Badge("unchecked", "Not checked yet"),
    "paused": Badge("paused", "Paused"),
}


class _SiteFilterForm(forms.Form):
    state = forms.ChoiceField(required=False, choices=[(look.key, look.label) for look in BADGES.values()])
    q = forms.CharField(required=False, max_length=500)
    tag = forms.CharField(required=False, max_length=500)


class SiteRow(NamedTuple):
    subscription: Subscription
    look: Badge
    cause: str
    papers: int
    is_checking: bool


@require_safe
def sites_page(request: HttpRequest) -> HttpResponse:
    user, form = current_user(request), _SiteFilterForm(request.GET)
    if not form.is_valid():
        raise BadRequest("This is no view of the sites.")
    # Read first, so that a check which ends meanwhile makes the page reload.
    checking = set(queue.pending(user).exclude(subscription=None).values_list("subscription", flat=True))
    given, everything = form.cleaned_data, health.summarize_sites(user)
    matching = _matching(everything, given["q"], given["tag"])
    counts = Counter(site.state for site in matching)
    shown = sorted((site for site in matching if given["state"] in ("", BADGES[site.state].key)), key=_by_name)
    page = Paginator(shown, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "section": "sites",
        "given": given,
        "now": timezone.now(),
        "has_sites": bool(everything),
        "total": len(matching),
        "states": [
            (look, counts[state]) for state, look in BADGES.items() if counts[state] or look.key == given["state"]
        ],
        "tags": sorted({tag.casefold(): tag for site in everything for tag in site.tags}.values(), key=str.casefold),
        "page": page,
        "rows": _rows(user, list(page), checking),
        "checking": len(checking),
        "unchecked": sum(site.state == "not checked yet" for site in everything),
    }
    return render(request, "sites/sites.html", context)


@require_safe
def export_opml(request: HttpRequest) -> HttpResponse:
    return _download(watchlists.as_opml(subscriptions.list_all(current_user(request))), "text/x-opml", "sites.opml")


@require_safe
def export_csv(request: HttpRequest) -> HttpResponse:
    return _download(watchlists.as_csv(subscriptions.list_all(current_user(request))), "text/csv", "sites.csv")


def _matching(sites: list[health.SiteSummary], query: str, tag: str) -> list[health.SiteSummary]:
    if tag:
        sites = [site for site in sites if tag.casefold() in map(str.casefold, site.tags)]
    if terms := parse_query(query):
        texts = ((site, fold(" ".join([site.researcher, site.url, *site.tags]))) for site in sites)
        sites = [site for site, text in texts if all(term in text for term in terms)]
    return sites


def _by_name(site: health.SiteSummary) -> tuple[str, int]:
    return fold(site.researcher or site.url.split("://")[-1].removeprefix("www.")), site.id


def _rows(user: User, sites: list[health.SiteSummary], checking: set[int]) -> list[SiteRow]:
    ids = [site.id for site in sites]
    found, papers = user.subscriptions.select_related("site").in_bulk(ids), health.paper_counts(ids)
    parts = user.subscriptions.filter(part_of__in=ids).exclude(site__trouble="")
    errors = dict(parts.values_list("part_of", "site__trouble"))
    rows = []
    for site in (site for site in sites if site.id in found):
        checked = found[site.id].site
        trouble = found[site.id].trouble or errors.get(site.id, "")
        cause = "" if site.state == "paused" else trouble or checked.notice
        rows.append(SiteRow(found[site.id], BADGES[site.state], cause, papers.get(site.id, 0), site.id in checking))
    return rows


def _download(text: str, media_type: str, name: str) -> HttpResponse:
    saved_as = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(text, content_type=f"{media_type}; charset=utf-8", headers=saved_as)
