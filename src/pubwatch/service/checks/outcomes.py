"""One site's scan into the database: its pages, its publications, its events and their news, all or nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from django.db import connection, transaction
from django.utils import timezone

from pubwatch.changes import compare, identify
from pubwatch.scan import Failure, PageState, Scan
from pubwatch.scan.snapshot import Kept, after_scan, earlier_texts, read_again, texts
from pubwatch.service.catalogue.publications import Ledger
from pubwatch.service.checks import retry_after
from pubwatch.service.checks.schedule import next_check
from pubwatch.service.db.leases import Holder
from pubwatch.service.delivery import Channels, outbox
from pubwatch.service.models import Event, Page, Site
from pubwatch.settings import Settings

LONGEST_RETRY_AFTER = 7 * 24 * 3600  # seconds
END_OF_PAGE = re.compile(rb"</(body|html)\s*>", re.IGNORECASE)
#: The fields of a site that a check sets.
STANDING = ("trouble", "notice", "failures", "strikes", "checked_at", "crawled_at", "due_at", "has_baseline", "unread")
STORE_VISIT = """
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
    """What the check of one site came to."""

    site: Site
    #: Why nothing was recorded, although the site itself may be well.
    skipped: str | None = None
    #: This was the first check to succeed.
    is_baseline: bool = False
    events: tuple[Event, ...] = ()
    before: Kept = field(default_factory=Kept)
    after: Kept = field(default_factory=Kept)
    budget_spent: bool = False


def pages_of(sites: Sequence[Site]) -> Mapping[int, Sequence[Page]]:
    """By the site's id, in one query. Read them under their hosts' leases."""
    rows: dict[int, list[Page]] = {site.id: [] for site in sites}
    for row in Page.objects.filter(site__in=rows).order_by("id"):
        rows[row.site_id].append(row)
    return rows


def prepare(site: Site, holder: Holder, rows: Sequence[Page]) -> Kept:
    """The site's pages. After an upgrade they are first extracted again, silently, so that it raises no alert."""
    missing = tuple((row.url, row.missing_since) for row in rows if row.missing_since)
    stored = Kept(tuple(row.state for row in rows), missing)
    kept = read_again(stored)
    if kept != stored:
        with transaction.atomic():
            if _may_write(site, holder):
                ledger = Ledger(site)
                ledger.write(identify(ledger.known, kept.citations), timezone.now())
                _store_pages(site, stored, kept)
    return kept


def record(site: Site, before: Kept, scan: Scan, holder: Holder, round_: Round) -> Outcome:
    """Store a scan, unless the lease has lapsed or the site has been removed or reset since it was read."""
    if not _is_as_before(site, before, scan):
        with transaction.atomic():
            if _may_write(site, holder):
                return _record_changes(site, before, scan, round_)
    elif _store_visit(site, scan, holder, round_):
        return Outcome(site, before=before, after=before, budget_spent=scan.budget_spent)
    return Outcome(site, skipped="this check lost its hold on the site, so its result was dropped")


def _is_as_before(site: Site, before: Kept, scan: Scan) -> bool:
    """Whether there is nothing to record but the times, as for most sites on most nights."""
    is_well = site.has_baseline and not (site.trouble or scan.error or scan.retry_after or before.missing)
    is_read = not any(page.url in site.unread for page in scan.pages)
    old, new = ({page.url: page for page in pages} for pages in (before.pages, scan.pages))
    return is_well and is_read and site.notice == (scan.notice or "") and old == new


def _store_visit(site: Site, scan: Scan, holder: Holder, round_: Round) -> bool:
    """False unless `_may_write`. It is one statement in plain SQL, which costs a tenth of what building it would."""
    now, due_at = timezone.now(), next_check(round_.began, round_.settings, failures=0)
    crawled_at = now if scan.is_whole else site.crawled_at
    times = map(connection.ops.adapt_datetimefield_value, (now, crawled_at, due_at, site.due_at, now))
    with connection.cursor() as cursor:
        cursor.execute(STORE_VISIT, [*times, site.lease, holder.id.hex, site.id])
        if not cursor.rowcount:
            return False
    site.checked_at, site.crawled_at, site.due_at = now, crawled_at, due_at
    return True


def _record_changes(site: Site, before: Kept, scan: Scan, round_: Round) -> Outcome:
    now = timezone.now()
    scan = _without_half_lists(before, scan)
    trouble = _trouble(before, scan)
    outcome = Outcome(site, before=before, after=before) if trouble else _record_lists(site, before, scan, now)
    if bool(trouble) != bool(site.trouble):
        kind = Event.Kind.FAILING if trouble else Event.Kind.RECOVERED
        event = Event.objects.create(site=site, kind=kind, detail=trouble, at=now)
        outcome = replace(outcome, events=(event, *outcome.events))
    outbox.add(site, outcome.events, round_.channels)
    _store_standing(site, scan, trouble, now, round_)
    return outcome


def _store_standing(site: Site, scan: Scan, trouble: str, now: datetime, round_: Round) -> None:
    if not (trouble and site.trouble):
        site.failures = site.strikes = 0
    if trouble:
        site.failures += 1
    else:
        site.has_baseline = True
        site.crawled_at = now if scan.is_whole else site.crawled_at
    site.trouble, site.notice, site.checked_at = trouble, scan.notice or "", now
    site.due_at = next_check(round_.began, round_.settings, failures=site.failures)
    if scan.retry_after:
        until = now + timedelta(seconds=min(scan.retry_after, LONGEST_RETRY_AFTER))
        site.due_at = max(site.due_at, until)
        retry_after.grant(site.host, until)
    site.save(update_fields=STANDING)


def _may_write(site: Site, holder: Holder) -> bool:
    """Whether the lease still runs, and nobody has removed or reset the site since it was read."""
    unchanged = Site.objects.filter(id=site.id, due_at=site.due_at, subscriptions__isnull=False)
    return holder.holds(site.lease) and unchanged.exists()


def _without_half_lists(before: Kept, scan: Scan) -> Scan:
    """A list that came cut off counts as not fetched. Its last title may be half of one, which would pass for news."""
    lists = {page.url: page for page in before.pages if page.verdict.index}
    cut = [page.url for page in scan.pages if page.url in lists and _is_cut_off(lists[page.url], page)]
    failures = (Failure(url, f"{url} came cut off: the end of the page is missing.", gone=False) for url in cut)
    pages = tuple(page for page in scan.pages if page.url not in cut)
    return replace(scan, pages=pages, failures=(*scan.failures, *failures))


def _is_cut_off(last: PageState, page: PageState) -> bool:
    """A page may drop its end tags on purpose, so it must also stop mid-text or be the mere start of what it was."""
    old, new = last.content, page.content
    if not (old and new) or END_OF_PAGE.search(new):
        return False
    if END_OF_PAGE.search(old):
        return old.startswith(new) or not new.rstrip().endswith(b">")
    # Without end tags, a page that has lost its last items is a start of the old one too, but it stops between two.
    return old.startswith(new) and not new.endswith((b">", b"\n")) and old[len(new) :].lstrip()[:1] not in b"<"


def _trouble(before: Kept, scan: Scan) -> str:
    if scan.error or scan.lists or not before.list_urls:
        return scan.error or ""
    # A login wall, a bot challenge and a half-deployed site all answer "200 OK".
    failures = (failure.sentence for failure in scan.failures if failure.url in before.list_urls)
    return next(failures, f"The publication list at {before.list_urls[0]} can no longer be found.")


def _record_lists(site: Site, before: Kept, scan: Scan, now: datetime) -> Outcome:
    after = after_scan(before, scan, now)
    seen = after.citations
    events = []
    if not site.has_baseline:
        ledger = Ledger(site)
        ledger.write(identify(ledger.known, seen), now)
        site.unread = [failure.url for failure in scan.failures if not failure.gone]
    elif _bodies(before) != _bodies(after):
        ledger = Ledger(site)
        old, new = earlier_texts(before, after, site.unread), texts(after.pages)
        events = ledger.write(compare(ledger.known, seen, before=old, after=new, today=now.date()), now)
    elif seen != before.citations:  # a linked .bib file or the entry page has completed them, which is no news
        ledger = Ledger(site)
        ledger.write(identify(ledger.known, seen), now)
    if site.render and not before.had_browser:
        site.unread = [*site.unread, *(failure.url for failure in scan.failures if not failure.gone)]
    site.unread = sorted(set(site.unread) - {page.url for page in scan.pages})
    _store_pages(site, before, after)
    return Outcome(
        site,
        is_baseline=not site.has_baseline,
        events=tuple(events),
        before=before,
        after=after,
        budget_spent=scan.budget_spent,
    )


def _bodies(kept: Kept) -> dict[str, str]:
    return {page.url: page.body_hash for page in kept.pages if page.verdict.index}


def _store_pages(site: Site, before: Kept, after: Kept) -> None:
    old, new = ({page.url: page for page in kept.pages} for kept in (before, after))
    site.pages.filter(url__in=[url for url in old if old[url] != new.get(url)]).delete()
    Page.objects.bulk_create(Page.of(site, page) for url, page in new.items() if page != old.get(url))
    if before.missing or after.missing:
        site.pages.update(missing_since=None)
        for url, since in after.missing:
            site.pages.filter(url=url).update(missing_since=since)
