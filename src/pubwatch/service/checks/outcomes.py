"""Stores the results of some checks in one transaction: their pages, publications, events and queued news."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from pubwatch.codec import to_json
from pubwatch.comparison.updates import CheckResult, Outline, Revision, Update
from pubwatch.service.catalogue.update import SiteUpdate, update_catalogue
from pubwatch.service.checks import retry_after
from pubwatch.service.checks.schedule import next_check
from pubwatch.service.db import bulk
from pubwatch.service.db.clock import MAX_LEASE
from pubwatch.service.db.leases import Holder, renew
from pubwatch.service.delivery import Channels, outbox
from pubwatch.service.models import Citation, Event, Page, Site
from pubwatch.service.researchers import people
from pubwatch.service.sites import moves, subscriptions
from pubwatch.settings import Settings

#: The fields of a site that every check sets, and those that a check with an update sets.
TIMES = ("checked_at", "crawled_at", "due_at")
STATUS = (
    *TIMES,
    *("trouble", "notice", "lost_list", "failures", "strikes", "moved_to", "probed_at", "has_baseline", "unread"),
)
DROPPED = "this check lost its hold on the site, so its result was dropped"


@dataclass(frozen=True, slots=True)
class Round:
    """What the checks of one round share."""

    settings: Settings
    channels: Channels
    began: datetime


@dataclass(slots=True)
class Outcome:
    """The result of checking one site."""

    site: Site
    #: Why nothing was stored, although the site itself may be fine.
    skipped: str | None = None
    #: This was the first check to succeed. It then says how many publications it found.
    is_baseline: bool = False
    publications: int = 0
    events: list[Event] = field(default_factory=list)
    #: The older papers that were added, which are counted but raise no alert.
    older: list[Event] = field(default_factory=list)
    before: Outline = field(default_factory=Outline)
    after: Outline = field(default_factory=Outline)
    budget_spent: bool = False
    #: The site is to be checked again in this round: its move has begun, or another site has merged into it.
    is_due_again: bool = False


Checked = tuple[Site, CheckResult]


def store_results(results: Sequence[Checked], holder: Holder, round_: Round) -> Iterator[Outcome]:
    """Commit the results, and yield their outcomes. A move may merge two sites, so it gets a transaction of its own."""
    staying = [(site, result) for site, result in results if not site.is_moving]
    for batch in filter(None, [staying, *([each] for each in results if each[0].is_moving)]):
        yield from _store_batch(batch, holder, round_)


@transaction.atomic
def _store_batch(results: Sequence[Checked], holder: Holder, round_: Round) -> list[Outcome]:
    now, writable = timezone.now(), _select_writable([site for site, _ in results], holder)
    outcomes, unchanged, updated = [], [], []
    due_at = next_check(round_.began, round_.settings, failures=0)
    for site, result in results:
        if site.id not in writable:
            outcomes.append(Outcome(site, skipped=DROPPED))
            continue
        outcomes.append(Outcome(site, before=result.before, after=result.after, budget_spent=result.budget_spent))
        if result.is_whole and (not result.update or result.update.revision):
            site.crawled_at = now
        if result.update:
            updated.append((outcomes[-1], result.update))
        else:
            site.checked_at, site.due_at = now, due_at
            unchanged.append(site)
    bulk.update_objects(unchanged, TIMES)
    if updated:
        _store_updates(updated, now, round_)
    return outcomes


def _select_writable(sites: Sequence[Site], holder: Holder) -> set[int]:
    """Return the ids of those that are still leased, and that nobody has removed or reset since they were loaded."""
    renew(holder)  # the renewing thread may find no gap between these transactions
    followed = Site.objects.filter(id__in=[site.id for site in sites], subscriptions__isnull=False)
    due_at, held = dict(followed.values_list("id", "due_at")), holder.list_held()
    return {site.id for site in sites if site.lease in held and due_at.get(site.id) == site.due_at}


def _store_updates(updates: Sequence[tuple[Outcome, Update]], now: datetime, round_: Round) -> None:
    people.update_owners({outcome.site: update.owner for outcome, update in updates if update.revision})
    # A paper's news is for those who lacked it, so an upgrade must reach their folders first.
    _store_revisions([(outcome, update.upgrade) for outcome, update in updates if update.upgrade], now, round_)
    _store_revisions([(outcome, update.revision) for outcome, update in updates if update.revision], now, round_)
    checked = []
    for outcome, update in updates:
        site = outcome.site
        if update.move and update.move.is_confirmed:
            moves.begin(site, update.move.url)
            outcome.is_due_again = True
            continue
        outcome.is_baseline = not (site.has_baseline or update.error)
        if outcome.is_baseline and site.orcid:
            subscriptions.name_after_record(site, site.subscriptions.all())
        outcome.events[:0] = _store_health(site, update, now)
        _set_status(site, update, now, round_)
        checked.append(outcome)
    bulk.update_objects([outcome.site for outcome in checked], STATUS)
    for outcome in checked:
        if outcome.site.is_moving:
            heir, event = moves.complete(outcome.site, now)
            outcome.site, outcome.is_due_again = heir, heir.id != outcome.site.id
            outcome.events.insert(0, event)
    _count_publications([outcome for outcome in checked if outcome.is_baseline])


def _store_revisions(revisions: Sequence[tuple[Outcome, Revision]], now: datetime, round_: Round) -> None:
    listed = [(done, SiteUpdate(done.site, each.lists, each.comparison)) for done, each in revisions if each.lists]
    found = update_catalogue([update for _, update in listed], now)
    for (outcome, _), events in zip(listed, found, strict=True):
        outbox.add(outcome.site, events, round_.channels)
        for event in events:
            (outcome.older if event.kind == Event.Kind.OLDER else outcome.events).append(event)
    for outcome, revision in revisions:
        if revision.outdated_urls:
            outcome.site.pages.filter(url__in=revision.outdated_urls).delete()
    rows = ((outcome.site.id, *row) for outcome, revision in revisions for row in revision.rows)
    bulk.insert(Page, ("site", *Page.ROW_FIELDS), rows)
    for outcome, revision in revisions:
        if revision.missing is not None:
            outcome.site.pages.update(missing_since=None)
            for url, since in revision.missing:
                outcome.site.pages.filter(url=url).update(missing_since=since)


def _store_health(site: Site, update: Update, now: datetime) -> list[Event]:
    """Note a lost list, and return the event that says that the site has begun or ceased to fail, if it has."""
    was_well, old_loss, loss = not (site.trouble or site.lost_list), site.loss, update.loss
    site.lost_list = to_json(loss) if loss else None
    if is_other_loss := (loss and loss.url) != (old_loss and old_loss.url):
        site.subscriptions.update(accepts_loss=False)
    cause = update.error or (loss.sentence if loss else "")
    if was_well or not cause:
        site.strikes = 0
    if was_well != bool(cause) and not is_other_loss:
        return []
    return [site.events.create(kind=Event.Kind.FAILING if cause else Event.Kind.RECOVERED, detail=cause, at=now)]


def _set_status(site: Site, update: Update, now: datetime, round_: Round) -> None:
    site.failures = ((site.failures if site.trouble else 0) + 1) if update.error else 0
    site.has_baseline |= not update.error
    site.trouble, site.notice, site.unread, site.checked_at = update.error, update.notice, update.unread, now
    if not site.is_moving:
        site.moved_to = update.move.url if update.move else ""
        site.probed_at = now if update.move and update.move.is_probed else site.probed_at
    site.due_at = next_check(round_.began, round_.settings, failures=site.failures)
    if update.retry_after:
        until = now + timedelta(seconds=min(update.retry_after, MAX_LEASE.total_seconds()))
        site.due_at = max(site.due_at, until)
        retry_after.store(site.host, until)


def _count_publications(outcomes: Sequence[Outcome]) -> None:
    listed = Citation.objects.filter(site__in=[each.site.id for each in outcomes], listed=True, is_set_aside=False)
    counts = dict(listed.values_list("site").annotate(Count("publication", distinct=True)))
    for outcome in outcomes:
        outcome.publications = counts.get(outcome.site.id, 0)
