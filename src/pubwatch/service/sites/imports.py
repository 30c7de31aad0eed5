"""Import a list of sites, and keep a report on each of its rows."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, page_key
from pubwatch.service.folder import corrections, sync
from pubwatch.service.models import Citation, Site, SiteImport, Subscription, User
from pubwatch.service.researchers import people
from pubwatch.service.sites import subscriptions, user_limits
from pubwatch.settings import MAX_PAGES, Settings
from pubwatch.watchlist import SiteEntry, Watchlist
from pubwatch.watchlist.entries import Row
from pubwatch.watchlist.labels import clean_tags

ADDED, ALREADY_FOLLOWED, REPEATED = "added", "already followed", "repeated"
REFUSED, PASSED_OVER = "not taken", "passed over"
REPORTS_KEPT = 20
#: The same import within this time is a form that was sent twice.
REPEAT_WINDOW = timedelta(minutes=1)


class Result(NamedTuple):
    outcome: str
    remark: str = ""
    subscription: Subscription | None = None


@transaction.atomic
def import_sites(user: User, found: Watchlist, name: str, settings: Settings, tags: Sequence[str] = ()) -> SiteImport:
    """Follow a file's sites within the user's limits. Their options are ignored, because sites are shared."""
    results = dict(zip(found.keys, _follow_all(user, found.entries, tags, settings), strict=True))
    digest = hashlib.sha256(repr((found.rows, found.entries, tags)).encode()).hexdigest()
    earlier = user.imports.filter(digest=digest, at__gt=timezone.now() - REPEAT_WINDOW).last()
    if earlier and all(result.outcome != ADDED for result in results.values()):
        return earlier
    rows = [_report_row(row, results.get(row.key)) for row in found.rows]
    notes = [*found.notes, *_describe_ignored_options(found.entries)]
    report = SiteImport.objects.create(user=user, name=name, digest=digest, notes=notes, rows=rows)
    user.imports.filter(id__in=list(user.imports.order_by("-id").values_list("id", flat=True)[REPORTS_KEPT:])).delete()
    return report


def apply_marks(subscription: Subscription, entry: SiteEntry, limits: Settings | None = None) -> list[str]:
    """Mark the pages that an exported site had marked. Return a sentence for each that could not be."""
    for url in entry.not_lists:
        if not subscription.excludes(url):
            corrections.exclude_page(subscription, url)
    problems = []
    for url in entry.marked_lists:
        try:
            user_limits.mark_as_list(subscription, url, limits)
        except InputError as error:
            problems.append(f"{url} was not marked as a list. {error}")
    return problems


def _follow_all(user: User, entries: Sequence[SiteEntry], tags: Sequence[str], settings: Settings) -> list[Result]:
    own, room = subscriptions.index_by_key(user), user_limits.remaining_sites(user, settings)
    new: dict[str, Subscription] = {}
    results = []
    for entry in entries:
        site = Site(url=canonical_url(entry.url), scope=entry.scope or "", due_at=timezone.now())
        site.key, site.host = Site.make_key(site.url, site.scope), page_key(site.url).host
        try:
            labels = clean_tags([*entry.tags, *tags])
            if known := own.get(site.key):
                results.append(Result(ALREADY_FOLLOWED, _add_labels(known, entry.name, labels), known))
            elif len(new) < room:
                new[site.key] = Subscription(
                    user=user, site=site, url=entry.url, researcher=entry.name, tags=labels, is_paused=entry.paused
                )
                results.append(Result(ADDED, "", new[site.key]))
            else:
                raise InputError(user_limits.limit_message(settings))
        except InputError as error:
            results.append(Result(REFUSED, str(error)))
    _subscribe(user, new)
    for at, (entry, result) in enumerate(zip(entries, results, strict=True)):
        if result.subscription and (problems := apply_marks(result.subscription, entry, settings)):
            results[at] = result._replace(remark=" ".join([result.remark, *problems]).strip())
    return results


def _add_labels(known: Subscription, name: str, tags: Sequence[str]) -> str:
    """Add the tags, and the name if the site has none. Return a remark if it keeps another name."""
    if (name and not known.researcher) or not set(tags) <= set(known.tags):
        subscriptions.set_name_and_tags(known, researcher=known.researcher or name, tags=[*known.tags, *tags])
    return f"It keeps its name, {known.researcher}." if name not in ("", known.researcher) else ""


def _subscribe(user: User, new: dict[str, Subscription]) -> None:
    # A site that nobody follows takes the spelling that is given now.
    for site in Site.objects.filter(key__in=new, subscriptions=None):
        Site.objects.filter(id=site.id).update(url=new[str(site.key)].site.url)
    Site.objects.bulk_create((each.site for each in new.values()), ignore_conflicts=True)
    sites = Site.objects.in_bulk(new, field_name="key")
    for key, subscription in new.items():
        subscription.site = sites[key]
    for subscription in Subscription.objects.bulk_create(new.values()):
        if subscription.site.has_baseline:
            subscriptions.name_after_record(subscription.site, [subscription])
    people.mark_stale(user.id)
    known = Citation.objects.filter(site__in=sites.values()).order_by("id")
    sync.update_entries(user, known.values_list("publication", flat=True))


def _report_row(row: Row, result: Result | None) -> dict[str, object]:
    if result is None:
        result = Result(REFUSED if row.is_refused else PASSED_OVER, row.remark)
    elif row.remark and result.subscription:
        result = Result(REPEATED, row.remark, result.subscription)
    subscription = result.subscription and result.subscription.id
    return {"place": row.place, "name": row.name, "url": row.url, **result._asdict(), "subscription": subscription}


def _describe_ignored_options(entries: Sequence[SiteEntry]) -> list[str]:
    notes = []
    if any(entry.external is False or entry.max_pages not in (None, MAX_PAGES) for entry in entries):
        notes.append("The options external and max_pages were passed over: only the operator sets them.")
    if any(entry.render for entry in entries):
        notes.append("The option render was passed over: set it for each site, under Edit.")
    return notes
