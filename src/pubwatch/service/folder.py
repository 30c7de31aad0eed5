"""A user's folder: each publication of the sites that they follow, once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

from pubwatch.changes import merge
from pubwatch.citations import Citation
from pubwatch.formats.confidence import EVERY_CONFIDENCE, Confidences
from pubwatch.service import models


@dataclass(frozen=True, slots=True)
class Entry:
    id: UUID
    key: str
    #: The best of its citations on the followed sites.
    citation: Citation
    #: The first followed site that listed it.
    subscription: models.Subscription
    first_seen: datetime
    #: Whether any followed site still lists it.
    listed: bool


@dataclass(frozen=True, slots=True)
class Filter:
    """Which entries are wanted. Dates are those first seen, in local time, and both ends count."""

    years: range | None = None
    since: date | None = None
    until: date | None = None
    confidences: Confidences = EVERY_CONFIDENCE

    def admits(self, entry: Entry) -> bool:
        return (
            (self.years is None or (entry.citation.year or -1) in self.years)
            and (self.since or date.min) <= entry.first_seen.astimezone().date() <= (self.until or date.max)
            and self.confidences.admit(entry.citation)
        )


def entries(subscriptions: Sequence[models.Subscription]) -> list[Entry]:
    """The publications of these sites: the last found first, and then the latest year."""
    by_site = {subscription.site_id: subscription for subscription in subscriptions}
    by_publication = defaultdict(list)
    rows = models.Citation.objects.filter(site__in=by_site).select_related("publication")
    for row in rows.order_by("first_seen", "id"):
        by_publication[row.publication_id].append(row)
    found = [_entry(rows, by_site[rows[0].site_id]) for rows in by_publication.values()]
    return sorted(found, key=lambda entry: (entry.first_seen, entry.citation.year or 0), reverse=True)


def _entry(rows: list[models.Citation], subscription: models.Subscription) -> Entry:
    listed = [row for row in rows if row.listed]
    best = merge([row.printed for row in listed or rows[-1:]])
    publication = rows[0].publication
    return Entry(publication.id, publication.key, best, subscription, rows[0].first_seen, bool(listed))
