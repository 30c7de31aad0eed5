"""`pubwatch papers`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from pubwatch.cli.commands import options
from pubwatch.cli.commands.account import NO_SITES, UserName, acting_for
from pubwatch.cli.display import output
from pubwatch.cli.display.watched import print_entries
from pubwatch.errors import InputError
from pubwatch.formats.confidence import ANY_CONFIDENCE, ConfidenceRange
from pubwatch.service.completion.answers import CROSSREF
from pubwatch.service.folder import entries
from pubwatch.service.folder.entries import FolderEntry
from pubwatch.service.folder.filters import EntryFilter, Missing, StatusChoice, TypeChoice, parse_time, parse_years
from pubwatch.service.models import Subscription
from pubwatch.service.researchers.queries import find_researchers
from pubwatch.service.sites.subscriptions import select
from pubwatch.settings import Settings

if TYPE_CHECKING:
    from pubwatch.service.folder.holdings import Holdings


@dataclass(slots=True)
class _Sieve:
    """Applies the filters that need an entry's citation, and counts the entries."""

    confidences: ConfidenceRange
    holdings: "Holdings | None"
    passed: int = 0
    held: int = 0

    def sift(self, found: Iterable[FolderEntry]) -> Iterator[FolderEntry]:
        for entry in (each for each in found if self.confidences.admit(each.citation)):
            if self.holdings and entry.citation in self.holdings:
                self.held += 1
            else:
                self.passed += 1
                yield entry


def papers(
    *,
    site: Annotated[tuple[str, ...], Parameter(help="Only this site; may be repeated.", show_default=False)] = (),
    tag: Annotated[
        tuple[str, ...], Parameter(help="Only sites with this tag; may be repeated.", show_default=False)
    ] = (),
    researcher: Annotated[
        tuple[str, ...], Parameter(help="Only this researcher's papers; may be repeated.", show_default=False)
    ] = (),
    type: Annotated[
        tuple[TypeChoice, ...], Parameter(help="Only this type; may be repeated.", show_default=False)
    ] = (),
    status: Annotated[
        tuple[StatusChoice, ...], Parameter(help="Only this status; may be repeated.", show_default=False)
    ] = (),
    year: Annotated[str | None, Parameter(help="Only papers dated 2021, 2019-2021, 2019- and on, or none.")] = None,
    since: Annotated[str | None, Parameter(help="Only papers first seen on this day, YYYY-MM-DD, or later.")] = None,
    until: Annotated[str | None, Parameter(help="Only papers first seen on this day or earlier.")] = None,
    changed_since: Annotated[
        str | None, Parameter(help="Only papers whose record changed on this day, or at this time, or later.")
    ] = None,
    min_confidence: options.MinConfidence = None,
    max_confidence: options.MaxConfidence = None,
    not_in_crossref: Annotated[bool, Parameter(help="Only recent papers that were looked up and not found.")] = False,
    not_in: Annotated[
        tuple[Path, ...],
        Parameter(
            help="Leave out what this RIS, BibTeX, CSL-JSON or CSV file holds; may be repeated.", show_default=False
        ),
    ] = (),
    download: Annotated[Path | None, Parameter(help="Save the papers' full texts in this folder.")] = None,
    user: UserName = None,
    format: options.CitationFormat = "table",
) -> int:
    """List or export the publications of the watched sites, the last found first."""
    years, first_day, last_day = _parse_years(year), _parse_day(since), _parse_day(until)
    if first_day and last_day and first_day > last_day:
        raise InputError(f"--since {since} is later than --until {until}.")
    changed = None if changed_since is None else parse_time(changed_since)
    confidences, settings = ConfidenceRange(min_confidence, max_confidence), Settings.from_environment()
    shown: entries.Tab = "not-in-crossref" if not_in_crossref else "all"
    with acting_for(user, settings) as account:
        subscriptions = select(account, site, tag)
        wanted = EntryFilter(
            subscriptions=[each.id for each in subscriptions] if site or tag else None,
            tags=() if site else tag,
            researchers=[each.id for name in researcher for each in find_researchers(account, name)] or None,
            types=type,
            statuses=status,
            year=years,
            since=first_day,
            until=last_day,
            changed_since=changed,
            with_doubtful=confidences != ANY_CONFIDENCE,
        )
        sieve = _Sieve(confidences, _read_holdings(not_in) if not_in else None)
        found = sieve.sift(entries.iter_entries(entries.last_found_first(entries.select(account, shown, wanted))))
        has_failures = _print(found, format, download, settings)
        if sieve.holdings:
            records = output.counted(sieve.holdings.count, "record")
            output.note(f"Left out {output.counted(sieve.held, 'paper')} found among the repository's {records}.")
        undated = entries.iter_entries(entries.select_undated(account, shown, wanted))
        if count := sum(1 for _ in _Sieve(confidences, sieve.holdings).sift(undated)):
            output.note(f"--year left out {output.counted(count, 'undated paper')}, which `--year none` lists.")
        if not sieve.passed:
            unfiltered = entries.select(account, subscriptions=wanted.subscriptions, with_doubtful=wanted.with_doubtful)
            is_filtered = unfiltered.exists() or (site and not subscriptions)
            output.note("No publication passes these filters." if is_filtered else _empty_message(subscriptions))
            if not_in_crossref and CROSSREF not in settings.indexes:
                output.note("Papers are looked up when `pubwatch check` runs with PUBWATCH_INDEXES=crossref.")
    return int(has_failures)


def _print(
    found: Iterable[FolderEntry], format: options.CitationFormat, folder: Path | None, settings: Settings
) -> bool:
    """Print the entries, after saving their full texts if there is a folder. Return whether a download failed."""
    if folder is None:
        print_entries(found, format)
        return False
    from pubwatch.cli.display.downloads import download_full_texts  # here, because it loads the fetcher

    downloads = download_full_texts(chosen := list(found), folder, settings)
    print_entries(chosen, format, downloads.files)
    return downloads.has_failures


def _read_holdings(paths: Sequence[Path]) -> "Holdings":
    from pubwatch.service.folder.holdings import Holdings  # here, because it loads the readers of data files

    holdings = Holdings()
    for path in paths:
        for warning in holdings.read(path):
            output.warn(warning)
    return holdings


def _parse_years(text: str | None) -> range | Missing | None:
    if text is None:
        return None
    return "none" if text.strip().lower() == "none" else parse_years(text)


def _parse_day(text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text)
    except ValueError:
        raise InputError(f"{text!r} is not a date in the form YYYY-MM-DD, such as 2025-09-01.") from None


def _empty_message(subscriptions: Sequence[Subscription]) -> str:
    if any(subscription.site.has_baseline for subscription in subscriptions):
        return "No publications have been found. `pubwatch sites` says how each site stands."
    return "No site has been read yet. Run `pubwatch check`." if subscriptions else NO_SITES
