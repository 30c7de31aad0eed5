"""`pubwatch papers`."""

import re
from collections.abc import Sequence
from datetime import MAXYEAR, date
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.commands import options
from pubwatch.cli.commands.account import NO_SITES, UserName, acting_for
from pubwatch.cli.display import output
from pubwatch.cli.display.watched import print_entries
from pubwatch.errors import InputError
from pubwatch.formats.confidence import ANY_CONFIDENCE, ConfidenceRange
from pubwatch.service.completion.answers import CROSSREF
from pubwatch.service.folder.entries import EntryFilter, list_entries
from pubwatch.service.models import Subscription
from pubwatch.service.sites.subscriptions import select
from pubwatch.settings import Settings

#: "2021", "2019-2021" or "2019-".
YEARS = re.compile(r"(?P<first>\d{4})(?P<range>[-–](?P<last>\d{4})?)?")


def papers(
    *,
    site: Annotated[tuple[str, ...], Parameter(help="Only this site; may be repeated.", show_default=False)] = (),
    tag: Annotated[
        tuple[str, ...], Parameter(help="Only sites with this tag; may be repeated.", show_default=False)
    ] = (),
    year: Annotated[str | None, Parameter(help="Only papers dated 2021, 2019-2021, or 2019- and on.")] = None,
    since: Annotated[str | None, Parameter(help="Only papers first seen on this day, YYYY-MM-DD, or later.")] = None,
    until: Annotated[str | None, Parameter(help="Only papers first seen on this day or earlier.")] = None,
    min_confidence: options.MinConfidence = None,
    max_confidence: options.MaxConfidence = None,
    not_in_crossref: Annotated[bool, Parameter(help="Only recent papers that were looked up and not found.")] = False,
    user: UserName = None,
    format: options.CitationFormat = "table",
) -> None:
    """List or export the publications of the watched sites, the last found first."""
    wanted = EntryFilter(
        _parse_years(year),
        _parse_day(since),
        _parse_day(until),
        ConfidenceRange(min_confidence, max_confidence),
        not_in_crossref,
    )
    if wanted.since and wanted.until and wanted.since > wanted.until:
        raise InputError(f"--since {since} is later than --until {until}.")
    settings = Settings.from_environment()
    with acting_for(user, settings) as account:
        subscriptions = select(account, site, tag)
        chosen = [each.id for each in subscriptions] if site or tag else None
        everything = list_entries(account, chosen, with_doubtful=wanted.confidences != ANY_CONFIDENCE)
        print_entries(found := list(filter(wanted.admits, everything)), format)
        if not found:
            is_filtered = everything or (site and not subscriptions)
            output.note("No publication passes these filters." if is_filtered else _empty_message(subscriptions))
            if not_in_crossref and CROSSREF not in settings.indexes:
                output.note("Papers are looked up when `pubwatch check` runs with PUBWATCH_INDEXES=crossref.")


def _parse_years(text: str | None) -> range | None:
    if text is None:
        return None
    if found := YEARS.fullmatch(text.strip()):
        last = (found["last"] or MAXYEAR) if found["range"] else found["first"]
        if years := range(int(found["first"]), int(last) + 1):
            return years
    raise InputError(f"--year takes a year or a rising range, as in 2021, 2019-2021 or 2019-, not {text!r}.")


def _parse_day(text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text)
    except ValueError:
        raise InputError(f"{text!r} is not a date in the form YYYY-MM-DD, such as 2025-09-01.") from None


def _empty_message(subscriptions: Sequence[Subscription]) -> str:
    if any(subscription.site.has_baseline for subscription in subscriptions):
        return "No publications have been found. `pubwatch sites` says how each site stands."
    return "No site has been read yet. Run `pubwatch check`." if subscriptions else NO_SITES
