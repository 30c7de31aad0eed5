"""A round of checks, told site by site as each result is committed."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from pubwatch.citations import Citation
from pubwatch.cli import output
from pubwatch.cli.cells import Cell, Column, Detailed
from pubwatch.cli.options import Format
from pubwatch.cli.output import counted
from pubwatch.formats import as_record
from pubwatch.service.models import Event, Subscription
from pubwatch.service.recording import Outcome

COLUMNS = (Column("Year"), Column("New paper", 1))
MOST_AUTHORS = 8


class Round:
    """New papers go to standard output, and all else to standard error. As JSON Lines, every event is a result."""

    def __init__(self, subscriptions: Sequence[Subscription], total: int, format: Format) -> None:
        self._subscriptions = {subscription.site_id: subscription for subscription in subscriptions}
        self._total, self._format = total, format
        self._sites: Counter[str] = Counter()
        self._events: Counter[str] = Counter()
        self._new: set[UUID | None] = set()

    def progress(self, url: str) -> str:
        return f"Checked {self._sites.total():,} of {counted(self._total, 'site')}; reading {url}"

    def tell(self, outcome: Outcome) -> None:
        subscription = self._subscriptions.get(outcome.site.id)
        url = subscription.url if subscription else outcome.site.url
        if outcome.skipped:
            self._sites["skipped"] += 1
            output.warn(f"{url} was not checked: {outcome.skipped}.")
            return
        self._sites["failing" if outcome.site.trouble else "first" if outcome.is_baseline else "compared"] += 1
        self._events.update(event.kind for event in outcome.events)
        _tell_pages(outcome, url)
        new = [event for event in outcome.events if event.kind == "new" and event.publication_id not in self._new]
        self._new.update(event.publication_id for event in new)
        if self._format == "jsonl":
            output.print_records(_record(event, url) for event in outcome.events)
        else:
            title = f"{subscription.researcher} ({url})" if subscription and subscription.researcher else url
            output.print_table(COLUMNS, (_row(citation) for event in new if (citation := event.citation)), title)

    def sum_up(self) -> None:
        parts = []
        if self._sites["compared"]:
            parts.append(counted(len(self._new), "new paper") if self._new else "no new papers")
        parts += (f"{self._events[kind]:,} {kind}" for kind in ("updated", "removed") if self._events[kind])
        if self._sites["failing"]:
            parts.append(f"{counted(self._sites['failing'], 'site')} failing")
        checked = f"Checked {counted(self._sites.total() - self._sites['skipped'], 'site')}"
        output.note(f"{checked}: {', '.join(parts)}." if parts else f"{checked}.")
        if self._sites["first"]:
            output.note("A first check raises no alerts. `pubwatch papers` lists what it found.")


def _tell_pages(outcome: Outcome, url: str) -> None:
    before, after = outcome.before.list_urls, outcome.after.list_urls
    if outcome.site.trouble:
        output.warn(outcome.site.trouble)
    elif outcome.is_baseline and after:
        found = counted(outcome.site.count_publications(), "publication")
        output.note(f"{url}: found {found} on {counted(len(after), 'list')}.")
    elif outcome.is_baseline:
        pages = counted(len(outcome.after.pages), "page")
        output.warn(f"{url}: found no publication list in {pages}. Try adding the address of the list itself.")
    else:
        if any(event.kind == "recovered" for event in outcome.events):
            output.note(f"{url}: the site can be read again.")
        for page in (page for page in after if page not in before):
            output.note(f"{url}: found another list, {page}")
        for page in (page for page in before if page not in after):
            output.note(f"{url}: there is no longer a list at {page}")
        for page in sorted(dict(outcome.after.missing).keys() - dict(outcome.before.missing).keys()):
            output.warn(f"{url}: the list at {page} was not found this time. Its papers are kept.")
    if outcome.is_baseline and (unread := outcome.site.unread):
        output.warn(f"{url}: {counted(len(unread), 'page')} could not be read this time, such as {unread[0]}")
    if outcome.budget_spent:
        pages = counted(len(outcome.after.pages), "page")
        output.warn(f"{url}: stopped after {pages}, with links left to follow. `add --max-pages` sets the budget.")


def _record(event: Event, url: str) -> dict[str, object]:
    record = {"event": event.kind, "site": url, "at": event.at.isoformat(timespec="seconds")}
    paper = {"id": str(event.publication_id), **as_record(citation)} if (citation := event.citation) else {}
    return {**record, "detail": event.detail or None, **paper}


def _row(citation: Citation) -> list[Cell]:
    authors = ", ".join(citation.authors[:MOST_AUTHORS]) + (" et al." if len(citation.authors) > MOST_AUTHORS else "")
    link = citation.pdf_url or citation.url or citation.source
    return [citation.year or "-", Detailed(citation.title or "", [authors, citation.venue or "", link or ""])]
