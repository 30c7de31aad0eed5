"""A site's page."""

from collections import Counter
from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from pubwatch.scan.notices import SCRIPTED
from pubwatch.service.accounts import tokens
from pubwatch.service.checks.jobs import PENDING
from pubwatch.service.folder import entries as folder
from pubwatch.service.models import Crawl, Subscription, User
from pubwatch.service.sites import health, history
from pubwatch.web.ownership import own_site, user_of
from pubwatch.web.sites.chart import chart_of
from pubwatch.web.sites.table import LOOKS

PAPERS_SHOWN = 5
EVENTS_ON_A_PAGE = 20
#: How long after a check was asked for its outcome is still shown.
OUTCOME_SHOWN_FOR = timedelta(minutes=10)


@require_safe
def site_page(request: HttpRequest, id_: int) -> HttpResponse:
    user = user_of(request)
    subscription = own_site(user, id_)
    if subscription.part_of_id:
        return redirect("site", subscription.part_of_id)
    family = [subscription, *subscription.marked_lists.select_related("site").order_by("id")]
    # Read first: if it ended while the rest was being read, its outcome would stand above the state before it.
    crawl = _crawl(family)
    subscription.site.refresh_from_db()
    page = Paginator(history.events_of(family), EVENTS_ON_A_PAGE).get_page(request.GET.get("page"))
    secret = tokens.feed_secret(user)
    context = {
        "section": "sites",
        "subscription": subscription,
        "site": subscription.site,
        "crawl": crawl,
        "needs_browser": subscription.site.notice.endswith(SCRIPTED) and not subscription.site.render,
        "now": timezone.now(),
        "is_checking": crawl and crawl.state in PENDING,
        "page": page,
        "happenings": history.happenings(user, list(page)),
        "feed": secret and reverse("feed", args=[secret], query={"site": subscription.id}),
    }
    return render(request, "sites/site.html", context | _pages(family) | _papers(user, family))


def _crawl(family: list[Subscription]) -> Crawl | None:
    """The one that is under way, or else one that has just ended."""
    crawls = Crawl.objects.filter(subscription__in=family).order_by("id")
    recent = crawls.filter(asked_at__gte=timezone.now() - OUTCOME_SHOWN_FOR)
    return crawls.filter(state__in=PENDING).first() or recent.last()


def _pages(family: list[Subscription]) -> dict[str, object]:
    subscription, *parts = family
    seen = history.pages_of(family)
    own, aside = seen[subscription.id], subscription.not_lists
    lists = [page for page in own if page.kind and page.url not in aside]
    marked = [(part, sum(page.items for page in seen[part.id]), seen[part.id][:1]) for part in parts]
    shown_above = {*aside, *(part.site.url for part in parts)}
    count = len(lists) + sum(bool(items) for _, items, _ in marked)
    state = health.state_of(subscription, count)
    is_part_failing = state != "paused" and any(part.site.trouble for part in parts)
    is_corrected = subscription.site.has_baseline and (aside or count)
    return {
        "look": LOOKS["failing" if is_part_failing else state],
        "lists": lists,
        "marked": marked,
        "others": [page for page in own if not page.kind and page.url not in shown_above],
        "why_none": "You have hidden or set aside all that was found."
        if is_corrected
        else health.why_no_papers(subscription.site, count),
    }


def _papers(user: User, family: list[Subscription]) -> dict[str, object]:
    rows = list(folder.select(user, subscriptions=[each.id for each in family]).values_list("id", "year"))
    entries = folder.entries_numbered([id_ for id_, _ in rows[:PAPERS_SHOWN]])
    return {"papers": len(rows), "entries": entries, "chart": chart_of(Counter(year for _, year in rows))}
