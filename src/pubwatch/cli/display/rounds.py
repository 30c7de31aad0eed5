"""Prints a round of checks, site by site, as each result is committed."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from pubwatch.citations import Citation
from pubwatch.cli.commands.options import Format
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Cell, Column, Detailed
from pubwatch.cli.display.output import counted
from pubwatch.formats import as_record
from pubwatch.service.checks.outcomes import Outcome
from pubwatch.service.completion.batches import Summary
from pubwatch.service.display_text import describe_waiting, format_authors
from pubwatch.service.folder import entries
from pubwatch.service.folder import events as folder_events
from pubwatch.service.models import Event, Site, Subscription, User

COLUMNS = (Column("Year"), Column("New paper", 1))
MAX_AUTHORS = 8


class Report:
    """New papers go to standard output, and all else to standard error. JSON Lines has every event."""

    def __init__(self, user: User | None, total: int, format: Format) -> None:
        subscriptions = user.subscriptions.all() if user else Subscription.objects.all()
        # A site that several users follow is named as the first of them added it.
        self._subscriptions = {
            each.site_id: each for each in subscriptions.only("site", "url", "researcher").order_by("-id")
        }
        self._users = User.objects.filter(id=user.id) if user else User.objects.order_by("id")
        self._printed: set[UUID | None] = set()
        self._total, self._format = total, format
        self._sites: Counter[str] = Counter()
        self._events: Counter[str] = Counter()
        self.new_papers = 0

    def progress(self, url: str) -> str:
        return f"Checked {self._sites.total():,} of {counted(self._total, 'site')}; reading {url}"

    def add(self, outcome: Outcome) -> None:
        url = self._url(outcome.site)
        if outcome.skipped:
            self._sites["skipped"] += 1
            output.warn(f"{url} was not checked: {outcome.skipped}.")
            return
        self._sites["failing" if outcome.site.trouble else "first" if outcome.is_baseline else "compared"] += 1
        _print_page_notes(outcome, url)
        self.print_events(outcome.site, (*outcome.events, *outcome.older))

    def print_events(self, site: Site, events: Sequence[Event]) -> None:
        """Print them, and only then mark them: a kill in between then repeats a line rather than losing it."""
        if not events:
            return
        followers = self._users.filter(subscriptions__site=site).order_by("subscriptions__id")
        papers = [paper for user in followers for paper in folder_events.load(user, events).values()]
        url, new = self._url(site), self._pick_news(papers)
        rows = Event.with_older.filter(id__in=[event.id for event in events])
        if older := {paper.event.id for paper in papers if paper.kind == Event.Kind.OLDER and paper.is_shown}:
            output.note(f"{url} added {counted(len(older), 'older paper')}: see `pubwatch papers`.")
        events = [event for event in events if event.kind != Event.Kind.OLDER]
        for event in events:
            if event.kind == Event.Kind.MOVED:
                output.note(f"{url}: the site has moved, and is now followed at {event.detail}")
        self._events.update(event.kind for event in events)
        self.new_papers += len(new)
        if self._format == "jsonl":
            ids = {paper.event.id: paper.row.shown_id for paper in reversed(papers)}  # those of the first follower
            output.print_records(_record(event, url, ids.get(event.id, event.publication_id)) for event in events)
        else:
            researcher = subscription.researcher if (subscription := self._subscriptions.get(site.id)) else ""
            title = f"{researcher} ({url})" if researcher else url
            output.print_table(COLUMNS, map(_row, new), title)
        rows.update(is_printed=True)

    def _url(self, site: Site) -> str:
        return self._subscriptions.get(site.id, site).url

    def _pick_news(self, papers: Sequence[folder_events.PaperEvent]) -> list[Citation]:
        """Return the papers that are news to a follower, and that this round has not printed yet."""
        new = []
        for paper in papers:
            if paper.is_announcement and paper.event.publication_id not in self._printed:
                self._printed.add(paper.event.publication_id)
                new.append(paper.citation)
        return new

    def print_summary(self) -> None:
        parts = []
        if self._sites["compared"] or self.new_papers:
            parts.append(counted(self.new_papers, "new paper") if self.new_papers else "no new papers")
        parts += (f"{self._events[kind]:,} {kind}" for kind in ("updated", "removed") if self._events[kind])
        if self._sites["failing"]:
            parts.append(f"{counted(self._sites['failing'], 'site')} failing")
        checked = f"Checked {counted(self._sites.total() - self._sites['skipped'], 'site')}"
        output.note(f"{checked}: {', '.join(parts)}." if parts else f"{checked}.")
        if self._sites["first"]:
            output.note("A first check raises no alerts. `pubwatch papers` lists what it found.")

    def print_doubtful(self) -> None:
        for user in self._users:
            if waiting := entries.select(user, "doubtful").count():
                option = f" --user {user.username}" if User.objects.exclude(id=user.id).exists() else ""
                output.note(f"{describe_waiting(waiting)} to be confirmed or dismissed: run `pubwatch review{option}`.")


def describe_completion(summary: Summary) -> list[str]:
    """Return the lines that report a batch of look-ups. There are none if nothing happened."""
    lines = [f"warning: {error} Its look-ups will be repeated, without another warning." for error in summary.errors]
    if summary.asked:
        published = f", {summary.published:,} now published" if summary.published else ""
        more = " More will follow." if summary.has_more else ""
        lines.append(f"Looked up {counted(summary.asked, 'paper')}: {summary.found:,} found{published}.{more}")
    return lines


def _print_page_notes(outcome: Outcome, url: str) -> None:
    before, after = outcome.before.lists, outcome.after.lists
    if outcome.site.trouble:
        output.warn(outcome.site.trouble)
    elif outcome.is_baseline and after:
        found = counted(outcome.publications, "publication")
        output.note(f"{url}: found {found} on {counted(len(after), 'list')}.")
    elif outcome.is_baseline and outcome.site.notice:
        output.warn(f"{url}: {outcome.site.notice}")
    elif outcome.is_baseline:
        pages = counted(outcome.after.pages, "page")
        output.warn(f"{url}: found no publication list in {pages}. Try adding the address of the list itself.")
    else:
        if any(event.kind == "recovered" for event in outcome.events):
            output.note(f"{url}: the site can be read again.")
        for page in (page for page in after if page not in before):
            output.note(f"{url}: found another list, {page}")
        for page in (page for page in before if page not in after):
            output.note(f"{url}: there is no longer a list at {page}")
        for page in sorted(set(outcome.after.missing) - set(outcome.before.missing)):
            output.warn(f"{url}: the list at {page} was not found this time. Its papers are kept.")
    if loss := outcome.site.loss:
        output.warn(f"{url}: {loss.sentence}")
    if outcome.site.moved_to and outcome.site.notice and (after or not outcome.is_baseline):
        output.warn(f"{url}: {outcome.site.notice}")
    if outcome.is_baseline and (unread := outcome.site.unread):
        output.warn(f"{url}: {counted(len(unread), 'page')} could not be read this time, such as {unread[0]}")
    if outcome.budget_spent:
        pages = counted(outcome.after.pages, "page")
        output.warn(f"{url}: stopped after {pages}, with links left to follow. `add --max-pages` sets the budget.")


def _record(event: Event, url: str, paper_id: UUID | None) -> dict[str, object]:
    record = {"event": event.kind, "site": url, "at": event.at.isoformat(timespec="seconds")}
    paper = {"id": str(paper_id), **as_record(citation)} if (citation := event.citation) else {}
    return {**record, "detail": event.detail or None, **paper}


def _row(citation: Citation) -> list[Cell]:
    authors = format_authors(citation, MAX_AUTHORS)
    link = citation.pdf_url or citation.url or citation.source
    return [citation.year or "-", Detailed(citation.title or "", [authors, citation.venue or "", link or ""])]
