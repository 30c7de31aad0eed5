"""Compares a scan with the site's stored pages, and says what is to be stored."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple, Self

from pubwatch.comparison.findings import Comparison, History, SiteLists, find_changes
from pubwatch.comparison.owner import find_site_owner
from pubwatch.comparison.pages import PageRow
from pubwatch.scan.damage import drop_damaged_lists
from pubwatch.scan.losses import Loss, find_loss
from pubwatch.scan.moves import Move
from pubwatch.scan.results import Scan, ScanJob, Site
from pubwatch.scan.snapshot import Snapshot, apply_scan, collect_earlier_texts, find_error, mark_failed_lists
from pubwatch.scan.unread import list_unread, update_unread


class Status(NamedTuple):
    """The fields of a stored site on which a comparison depends."""

    has_baseline: bool
    is_failing: bool
    is_moving: bool
    notice: str
    unread: Sequence[str]
    loss: Loss | None


class Outline(NamedTuple):
    """What a user is told of a site's pages."""

    pages: int = 0
    lists: Sequence[str] = ()
    missing: Sequence[str] = ()

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot) -> Self:
        return cls(len(snapshot.pages), snapshot.list_urls, [url for url, _ in snapshot.missing])


class Revision(NamedTuple):
    """One change to a site's stored pages."""

    outdated_urls: Sequence[str]
    rows: Sequence[PageRow]
    #: The lists that are missing now, and since when. None if there are none and were none.
    missing: Sequence[tuple[str, datetime]] | None
    #: None if the catalogue stays as it is.
    lists: SiteLists | None
    comparison: Comparison | None = None


class Update(NamedTuple):
    """All that a check changes besides a site's times."""

    #: What a new extractor finds on the old pages. It is stored first.
    upgrade: Revision | None
    #: None if the check failed, or if the site has moved.
    revision: Revision | None
    error: str
    notice: str
    unread: Sequence[str]
    loss: Loss | None
    move: Move | None
    retry_after: float | None
    #: The person whose site it is, going by its pages.
    owner: str | None = None


class CheckResult(NamedTuple):
    site: Site
    before: Outline
    after: Outline
    is_whole: bool
    budget_spent: bool
    #: None if only the times need storing, as for most sites on most nights.
    update: Update | None = None

    def with_comparison(self, comparison: Comparison) -> "CheckResult":
        assert self.update
        assert self.update.revision
        return self._replace(update=self.update._replace(revision=self.update.revision._replace(comparison=comparison)))


class CheckOrder(NamedTuple):
    """A site to check, as it is stored."""

    #: Without its last pages, which are in `rows`.
    job: ScanJob
    rows: Sequence[PageRow]
    missing: tuple[tuple[str, datetime], ...]
    status: Status
    now: datetime

    @property
    def site(self) -> Site:
        return self.job.site

    def load(self) -> ScanJob:
        return self.job._replace(last=tuple(row.decode() for row in self.rows))

    def finish(self, job: ScanJob, scan: Scan) -> CheckResult:
        return compare_scan(self.status, Snapshot(tuple(job.last), self.missing), scan, self.now)


def compare_scan(status: Status, stored: Snapshot, scan: Scan, now: datetime) -> CheckResult:
    before = replace(stored, pages=scan.upgraded) if scan.upgraded else stored
    outline, is_upgraded = Outline.from_snapshot(before), before != stored
    result = CheckResult(scan.site, outline, outline, scan.is_whole, scan.budget_spent)
    if not is_upgraded and _is_unchanged(status, before, scan):
        return result
    scan = drop_damaged_lists(before, scan)
    upgrade = _revise(stored, before, SiteLists.from_snapshot(before)) if is_upgraded else None
    error = find_error(before, scan)
    update = Update(upgrade, None, error, scan.notice or "", status.unread, status.loss, scan.move, scan.retry_after)
    if error or (scan.move and scan.move.is_confirmed):
        return result._replace(budget_spent=False, update=update)
    has_left = status.is_moving and not list_unread(scan)  # so the old address's lists are not missed
    after = apply_scan(Snapshot() if has_left else before, scan, now)
    revision = _revise(before, after, _select_lists(status, before, after, scan))
    if revision.lists and not status.has_baseline:
        changes = find_changes(History(), revision.lists, now.date())
        revision = revision._replace(comparison=Comparison(History(), changes))
    update = update._replace(
        revision=revision,
        unread=_find_unread(status, before, scan),
        loss=find_loss(None if status.is_moving else status.loss, after.missing_lists, scan),
        owner=find_site_owner(after.pages),
    )
    return result._replace(after=Outline.from_snapshot(after), update=update)


def _is_unchanged(status: Status, before: Snapshot, scan: Scan) -> bool:
    is_healthy = status.has_baseline and not (status.is_failing or scan.error or scan.retry_after or before.missing)
    is_read = not status.unread or update_unread(status.unread, before.pages, scan) == set(status.unread)
    if status.is_moving or (scan.move and scan.move.is_probed):
        return False
    old, new = ({page.url: page for page in pages} for pages in (before.pages, scan.pages))
    return is_healthy and is_read and status.notice == (scan.notice or "") and old == new


def _select_lists(status: Status, before: Snapshot, after: Snapshot, scan: Scan) -> SiteLists | None:
    """Return the lists if the catalogue must be compared with them. If there may be news, add their earlier text."""
    if not status.has_baseline:
        return SiteLists.from_snapshot(after)
    if _list_hashes(before) != _list_hashes(after) or (before.missing and not after.missing):
        earlier = mark_failed_lists(collect_earlier_texts(before, after, status.unread), after, scan)
        return SiteLists.from_snapshot(after, earlier)
    if (after.citations, _others(after)) != (before.citations, _others(before)):
        # A .bib file or the entry page has completed them, or other people's papers have changed. Neither is news.
        return SiteLists.from_snapshot(after)
    return None


def _find_unread(status: Status, before: Snapshot, scan: Scan) -> list[str]:
    unread = set(status.unread) if status.has_baseline else list_unread(scan)
    if scan.site.render and not before.had_browser:
        unread |= list_unread(scan)
    return sorted(update_unread(unread, before.pages, scan))


def _revise(before: Snapshot, after: Snapshot, lists: SiteLists | None) -> Revision:
    old, new = ({page.url: page for page in snapshot.pages} for snapshot in (before, after))
    return Revision(
        [url for url in old if old[url] != new.get(url)],
        [PageRow.from_state(page) for url, page in new.items() if page != old.get(url)],
        after.missing if before.missing or after.missing else None,
        lists,
    )


def _list_hashes(snapshot: Snapshot) -> dict[str, str]:
    return {page.url: page.validators.body_hash for page in snapshot.pages if page.verdict.index}


def _others(snapshot: Snapshot) -> dict[str, list[str]]:
    return {page.url: [each.text for each in others] for page in snapshot.pages if (others := page.others)}
