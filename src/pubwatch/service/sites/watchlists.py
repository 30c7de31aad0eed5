"""Import and export a user's sites."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from pubwatch import watchlist
from pubwatch.errors import InputError
from pubwatch.fetch import page_key
from pubwatch.service.folder import sync
from pubwatch.service.models import Citation, Site, Subscription, User
from pubwatch.service.sites import health, subscriptions, user_limits
from pubwatch.service.sites.validation import clean_name, clean_tags, clean_url
from pubwatch.settings import MAX_PAGES, Settings

FIELDS = (
    *("site", "url", "scope", "external", "max_pages", "render", "researcher", "tags"),
    *("state", "trouble", "notice", "lists", "publications", "why_no_papers", "checked_at", "due_at", "moved_to"),
)
#: A site's canonical URL and its scope.
SiteKey = tuple[str, str]


@dataclass(slots=True)
class ImportResult:
    added: int = 0
    already_followed: int = 0
    #: An error message for each rejected row.
    refusals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@transaction.atomic
def import_sites(user: User, found: watchlist.Watchlist, settings: Settings, tags: Iterable[str] = ()) -> ImportResult:
    """Follow a file's sites within the user's limits. Their options are ignored, because sites are shared."""
    result = ImportResult(
        refusals=[f"Line {line}: {sentence}" for line, sentence in found.refusals],
        warnings=[f"Line {line}: {sentence}" for line, sentence in found.warnings],
    )
    if any(entry.external is False or entry.max_pages not in (None, MAX_PAGES) for entry in found.entries):
        result.warnings.append("The options external and max_pages were passed over: only the operator sets them.")
    if any(entry.render for entry in found.entries):
        result.warnings.append("The option render was passed over: set it for each site, under Edit.")
    followed = subscriptions.list_all(user)
    own = {(url, each.site.scope): each for each in followed for url in (*each.former_urls, each.site.url)}
    room, common = user_limits.remaining_sites(user, settings), clean_tags(tags)
    new: dict[SiteKey, Subscription] = {}
    for entry in found.entries:
        try:
            key, name = (clean_url(entry.url), entry.scope or ""), clean_name(entry.name)
            if known := own.get(key):
                _merge_labels(known, name, [*entry.tags, *common])
                result.already_followed += 1
            elif len(new) < room:
                labels = clean_tags([*entry.tags, *common])
                new[key] = Subscription(user=user, url=entry.url, researcher=name, tags=labels)
            else:
                raise InputError(user_limits.limit_message(settings))
        except InputError as error:
            result.refusals.append(f"{entry.url}: {error}")
    _subscribe(user, new)
    result.added = len(new)
    return result


def as_csv(counted: Iterable[tuple[Subscription, int, int]]) -> str:
    """Write the coverage report, given each subscription with its counts of lists and publications."""
    return watchlist.write_csv(FIELDS, (site_record(*site) for site in counted))


def as_opml(followed: Iterable[Subscription]) -> str:
    return watchlist.write_opml(map(_watchlist_entry, followed))


def site_record(subscription: Subscription, lists: int, publications: int) -> dict[str, object]:
    site = subscription.site
    return {
        "site": subscription.url,
        "url": site.url,
        "scope": site.scope or None,
        "external": site.external,
        "max_pages": site.max_pages,
        "render": site.render,
        "researcher": subscription.researcher or None,
        "tags": subscription.tags,
        "state": health.site_status(subscription, lists),
        "trouble": subscription.trouble or None,
        "notice": site.notice or None,
        "lists": lists,
        "publications": publications,
        "why_no_papers": None if publications else health.why_no_papers(site, lists),
        "checked_at": site.checked_at and _format_time(site.checked_at),
        "due_at": _format_time(site.due_at),
        "moved_to": site.moved_to or None,
    }


def _merge_labels(known: Subscription, name: str, tags: list[str]) -> None:
    if name not in ("", known.researcher) or not set(tags) <= set(known.tags):
        subscriptions.set_name_and_tags(known, researcher=name or None, tags=[*known.tags, *tags])


def _subscribe(user: User, new: dict[SiteKey, Subscription]) -> None:
    now = timezone.now()
    wanted = (Site(url=url, scope=scope, host=page_key(url).host, due_at=now) for url, scope in new)
    Site.objects.bulk_create(wanted, ignore_conflicts=True)
    sites = Site.objects.filter(url__in=[url for url, _ in new])
    ids = {(url, scope): id_ for id_, url, scope in sites.values_list("id", "url", "scope")}
    for key, subscription in new.items():
        subscription.site_id = ids[key]
    Subscription.objects.bulk_create(new.values())
    known = Citation.objects.filter(site__in=[ids[key] for key in new]).order_by("id")
    sync.update_entries(user, known.values_list("publication", flat=True))


def _watchlist_entry(subscription: Subscription) -> watchlist.SiteEntry:
    site = subscription.site.target
    external, budget = None if site.external else False, None if site.max_pages == MAX_PAGES else site.max_pages
    url, tags = subscription.current_url.replace(" ", "%20"), tuple(subscription.tags)
    return watchlist.SiteEntry(url, subscription.researcher, tags, site.scope, external, budget, site.render or None)


def _format_time(time: datetime) -> str:
    return time.isoformat(timespec="seconds")
