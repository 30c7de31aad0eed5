"""A site's page."""

from collections import Counter
from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from pubwatch.fetch.orcid_ids import record_url
from pubwatch.scan.notices import SCRIPTED, split_offer
from pubwatch.service.accounts import tokens
from pubwatch.service.checks.jobs import PENDING
from pubwatch.service.folder import entries
from pubwatch.service.models import Crawl, Site, Subscription, User
from pubwatch.service.sites import health, history
from pubwatch.watchlist.labels import join_tags
from pubwatch.web.ownership import current_user, own_site
from pubwatch.web.sites.chart import build_chart
from pubwatch.web.sites.table import BADGES

PAPERS_SHOWN = 5
PAGE_SIZE = 20
#: How long a check's result is shown, counted from its request.
OUTCOME_SHOWN_FOR = timedelta(minutes=10)


@require_safe
def site_page(request: HttpRequest, id_: int) -> HttpResponse:
    user = current_user(request)
    subscription = own_site(user, id_)
    if subscription.part_of_id:
        return redirect("site", subscription.part_of_id)
    family = [subscription, *subscription.marked_lists.select_related("site").order_by("id")]
    # Read the crawl first. If it finished after the site was read, its result would appear above stale data.
    crawl = _crawl(family)
    subscription.site.refresh_from_db()
    page = Paginator(history.list_events(family), PAGE_SIZE).get_page(request.GET.get("page"))
    secret = tokens.feed_secret(user)
    notice, orcid = split_offer(subscription.site.notice)
    context = {
        "section": "sites",
        "subscription": subscription,
        "site": subscription.site,
        "crawl": crawl,
        "notice": notice,
        "offer": orcid and _offer(subscription, orcid),
        "needs_browser": notice.endswith(SCRIPTED) and not subscription.site.render,
        "now": timezone.now(),
        "is_checking": crawl and crawl.state in PENDING,
        "page": page,
        "history": history.describe_events(user, list(page)),
        "feed": secret and reverse("feed", args=[secret], query={"site": subscription.id}),
    }
    return render(request, "sites/site.html", context | _pages(family) | _papers(user, family))


def _offer(subscription: Subscription, orcid: str) -> dict[str, object]:
    """Describe the ORCID record that a site without a list links to."""
    url = record_url(orcid)
    followed = subscription.user.subscriptions.filter(site__key=Site.make_key(url, None)).first()
    return {"url": url, "tags": join_tags(subscription.tags), "followed": followed}


def _crawl(family: list[Subscription]) -> Crawl | None:
    """Return the pending crawl, or else the latest recent one that no check has outdated."""
    crawls = Crawl.objects.filter(subscription__in=family).order_by("id")
    recent = crawls.filter(asked_at__gte=timezone.now() - OUTCOME_SHOWN_FOR)
    if checked_at := max(filter(None, (each.site.checked_at for each in family)), default=None):
        recent = recent.filter(ended_at__gte=checked_at)
    return crawls.filter(state__in=PENDING).first() or recent.last()


def _pages(family: list[Subscription]) -> dict[str, object]:
    subscription, *parts = family
    seen = history.list_pages(family)
    own = seen[subscription.id]
    lists = [page for page in own if page.kind and not subscription.excludes(page.url)]
    marked = [(part, sum(page.items for page in seen[part.id]), seen[part.id][:1]) for part in parts]
    shown_above = {*subscription.not_lists, *(part.site.url for part in parts)}
    count = len(lists) + sum(bool(items) for _, items, _ in marked)
    state = health.site_status(subscription, count)
    is_part_failing = state != "paused" and any(part.site.trouble for part in parts)
    return {
        "look": BADGES["failing" if is_part_failing else state],
        "lists": lists,
        "overruled": [part.site.url for part in parts],
        "marked": marked,
        "others": [page for page in own if not page.kind and page.url not in shown_above],
        "why_none": split_offer(health.why_no_papers(subscription, count))[0],
    }


def _papers(user: User, family: list[Subscription]) -> dict[str, object]:
    rows = list(entries.select(user, subscriptions=[each.id for each in family]).values_list("id", "year"))
    latest = entries.load_by_ids([id_ for id_, _ in rows[:PAPERS_SHOWN]])
    return {"papers": len(rows), "entries": latest, "chart": build_chart(Counter(year for _, year in rows))}
