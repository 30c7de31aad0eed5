"""Stores one site's scan in one transaction: its pages, publications, events and queued news."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from django.db import connection, transaction
from django.utils import timezone

from pubwatch.scan import Scan
from pubwatch.scan.damage import drop_damaged_lists
from pubwatch.scan.losses import find_loss
from pubwatch.scan.snapshot import (
    Snapshot,
    apply_scan,
    collect_earlier_texts,
    find_error,
    mark_failed_lists,
)
from pubwatch.scan.unread import list_unread, update_unread
from pubwatch.service.catalogue.update import update_catalogue
from pubwatch.service.checks import retry_after
from pubwatch.service.checks.schedule import next_check
from pubwatch.service.db.clock import MAX_LEASE
from pubwatch.service.db.codec import to_json
from pubwatch.service.db.leases import Holder
from pubwatch.service.delivery import Channels, outbox
from pubwatch.service.models import Event, Page, Site
from pubwatch.service.researchers import people
from pubwatch.service.sites import moves, subscriptions
from pubwatch.settings import Settings

#: The fields of a site that a check sets.
STATUS = (
    *("trouble", "notice", "lost_list", "failures", "strikes", "moved_to", "probed_at"),
    *("checked_at", "crawled_at", "due_at", "has_baseline", "unread"),
)
STORE_TIMES = """
    UPDATE service_site SET checked_at = %s, crawled_at = %s, due_at = %s
    WHERE due_at = %s
    AND EXISTS (SELECT 1 FROM service_lease WHERE expires_at > %s AND name = %s AND holder = %s)
    AND EXISTS (SELECT 1 FROM service_subscription WHERE site_id = service_site.id)
    AND id = %s
"""


@dataclass(frozen=True, slots=True)
class Round:
    """What the checks of one round share."""

    settings: Settings
    channels: Channels
    began: datetime


@dataclass(frozen=True, slots=True)
class Outcome:
    """The result of checking one site."""

    site: Site
    #: Why nothing was stored, although the site itself may be fine.
    skipped: str | None = None
    #: This was the first check to succeed.
    is_baseline: bool = False
    events: tuple[Event, ...] = ()
    #: The older papers that were added, which are counted but raise no alert.
    older: tuple[Event, ...] = ()
    before: Snapshot = field(default_factory=Snapshot)
    after: Snapshot = field(default_factory=Snapshot)
    budget_spent: bool = False
    #: The site is to be checked again in this round: its move has begun, or another site has merged into it.
    is_due_again: bool = False


def load_snapshots(sites: Sequence[Site]) -> Mapping[int, Snapshot]:
    """Return each site's stored pages by its id, in one query. Call it while their hosts are leased."""
    rows: dict[int, list[Page]] = {site.id: [] for site in sites}
    for row in Page.objects.filter(site__in=rows).order_by("id"):
        rows[row.site_id].append(row)
    return {
        site: Snapshot(
            tuple(row.state for row in pages), tuple((row.url, row.missing_since) for row in pages if row.missing_since)
        )
        for site, pages in rows.items()
    }


def store_scan(site: Site, stored: Snapshot, scan: Scan, holder: Holder, round_: Round) -> Outcome:
    """Store a scan, unless the lease has expired or the site has been removed or reset since it was loaded."""
    before = replace(stored, pages=scan.upgraded) if scan.upgraded else stored
    if before != stored or not _is_unchanged(site, before, scan):
        scan = drop_damaged_lists(before, scan)
        with transaction.atomic():
            if _may_write(site, holder):
                upgrade_events = _store_upgrade(site, stored, before, round_) if before != stored else ()
                if scan.move and scan.move.is_confirmed:
                    moves.begin(site, scan.move.url)
                    return Outcome(site, events=upgrade_events, is_due_again=True)
                outcome = _store_changes(site, before, scan, round_)
                outcome = replace(outcome, events=(*upgrade_events, *outcome.events))
                return _complete_move(outcome) if site.is_moving else outcome
    elif _store_times(site, scan, holder, round_):
        return Outcome(site, before=before, after=before, budget_spent=scan.budget_spent)
    return Outcome(site, skipped="this check lost its hold on the site, so its result was dropped")


def _is_unchanged(site: Site, before: Snapshot, scan: Scan) -> bool:
    """Return whether only the times need storing, as for most sites on most nights."""
    is_healthy = site.has_baseline and not (site.trouble or scan.error or scan.retry_after or before.missing)
    is_read = not site.unread or update_unread(site.unread, before.pages, scan) == set(site.unread)
    if site.is_moving or (scan.move and scan.move.is_probed):
        return False
    old, new = ({page.url: page for page in pages} for pages in (before.pages, scan.pages))
    return is_healthy and is_read and site.notice == (scan.notice or "") and old == new


def _may_write(site: Site, holder: Holder) -> bool:
    """Return whether the lease is still held, and nobody has removed or reset the site since it was loaded."""
    unchanged = Site.objects.filter(id=site.id, due_at=site.due_at, subscriptions__isnull=False)
    return holder.holds(site.lease) and unchanged.exists()


def _store_times(site: Site, scan: Scan, holder: Holder, round_: Round) -> bool:
    """Return False where `_may_write` would. The ORM would take ten times as long, on the commonest path of all."""
    now, due_at = timezone.now(), next_check(round_.began, round_.settings, failures=0)
    crawled_at = now if scan.is_whole else site.crawled_at
    times = map(connection.ops.adapt_datetimefield_value, (now, crawled_at, due_at, site.due_at, now))
    with connection.cursor() as cursor:
        cursor.execute(STORE_TIMES, [*times, site.lease, holder.id.hex, site.id])
        if not cursor.rowcount:
            return False
    site.checked_at, site.crawled_at, site.due_at = now, crawled_at, due_at
    return True


def _store_upgrade(site: Site, stored: Snapshot, upgraded: Snapshot, round_: Round) -> tuple[Event, ...]:
    """Store what a new extractor finds on the old pages. Only a waiting item that now reads as a paper is news."""
    events = update_catalogue(site, upgraded, timezone.now())
    outbox.add(site, events, round_.channels)
    _store_pages(site, stored, upgraded)
    return tuple(events)


def _store_changes(site: Site, before: Snapshot, scan: Scan, round_: Round) -> Outcome:
    now, error = timezone.now(), find_error(before, scan)
    was_well, old_loss = not (site.trouble or site.lost_list), site.loss
    outcome = Outcome(site, before=before, after=before) if error else _store_lists(site, before, scan, now)
    loss = old_loss if error else find_loss(None if site.is_moving else old_loss, outcome.after.missing_lists, scan)
    site.lost_list = to_json(loss) if loss else None
    if is_other_loss := (loss and loss.url) != (old_loss and old_loss.url):
        site.subscriptions.update(accepts_loss=False)
    cause = error or (loss.sentence if loss else "")
    if was_well or not cause:
        site.strikes = 0
    if was_well == bool(cause) or is_other_loss:
        kind = Event.Kind.FAILING if cause else Event.Kind.RECOVERED
        event = Event.objects.create(site=site, kind=kind, detail=cause, at=now)
        outcome = replace(outcome, events=(event, *outcome.events))
    outbox.add(site, (*outcome.events, *outcome.older), round_.channels)
    _store_status(site, scan, error, now, round_)
    return outcome


def _complete_move(outcome: Outcome) -> Outcome:
    site, event = moves.complete(outcome.site, timezone.now())
    return replace(outcome, site=site, events=(event, *outcome.events), is_due_again=site.id != outcome.site.id)


def _store_status(site: Site, scan: Scan, error: str, now: datetime, round_: Round) -> None:
    if not (error and site.trouble):
        site.failures = 0
    if error:
        site.failures += 1
    else:
        site.has_baseline = True
        site.crawled_at = now if scan.is_whole else site.crawled_at
    site.trouble, site.notice, site.checked_at = error, scan.notice or "", now
    if not site.is_moving:
        site.moved_to = scan.move.url if scan.move else ""
        site.probed_at = now if scan.move and scan.move.is_probed else site.probed_at
    site.due_at = next_check(round_.began, round_.settings, failures=site.failures)
    if scan.retry_after:
        until = now + timedelta(seconds=min(scan.retry_after, MAX_LEASE.total_seconds()))
        site.due_at = max(site.due_at, until)
        retry_after.store(site.host, until)
    site.save(update_fields=STATUS)


def _store_lists(site: Site, before: Snapshot, scan: Scan, now: datetime) -> Outcome:
    has_left = site.is_moving and not list_unread(scan)  # so the old address's lists are not missed
    after = apply_scan(Snapshot() if has_left else before, scan, now)
    events = []
    people.update_owners(site, after.pages)
    if not site.has_baseline:
        update_catalogue(site, after, now)
        site.unread = sorted(list_unread(scan))
    elif _list_hashes(before) != _list_hashes(after) or (before.missing and not after.missing):
        earlier = mark_failed_lists(collect_earlier_texts(before, after, site.unread), after, scan)
        events = update_catalogue(site, after, now, earlier)
    elif (after.citations, _others(after)) != (before.citations, _others(before)):
        # A .bib file or the entry page has completed them, or other people's papers have changed. Neither is news.
        events = update_catalogue(site, after, now)
    if site.render and not before.had_browser:
        site.unread = sorted({*site.unread, *list_unread(scan)})
    site.unread = sorted(update_unread(site.unread, before.pages, scan))
    _store_pages(site, before, after)
    if not site.has_baseline:
        subscriptions.name_after_record(site, site.subscriptions.all())
    return Outcome(
        site,
        is_baseline=not site.has_baseline,
        events=tuple(event for event in events if event.kind != Event.Kind.OLDER),
        older=tuple(event for event in events if event.kind == Event.Kind.OLDER),
        before=before,
        after=after,
        budget_spent=scan.budget_spent,
    )


def _list_hashes(snapshot: Snapshot) -> dict[str, str]:
    return {page.url: page.validators.body_hash for page in snapshot.pages if page.verdict.index}


def _others(snapshot: Snapshot) -> dict[str, list[str]]:
    return {page.url: [each.text for each in others] for page in snapshot.pages if (others := page.others)}


def _store_pages(site: Site, before: Snapshot, after: Snapshot) -> None:
    old, new = ({page.url: page for page in snapshot.pages} for snapshot in (before, after))
    site.pages.filter(url__in=[url for url in old if old[url] != new.get(url)]).delete()
    Page.objects.bulk_create(Page.from_state(site, page) for url, page in new.items() if page != old.get(url))
    if before.missing or after.missing:
        site.pages.update(missing_since=None)
        for url, since in after.missing:
            site.pages.filter(url=url).update(missing_since=since)
