"""A user's folder: each publication of the sites that they follow, once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from pubwatch.changes import merge
from pubwatch.citations import Citation
from pubwatch.service import models


@dataclass(frozen=True, slots=True)
class Entry:
    id: UUID
    #: The best of its citations on the followed sites.
    citation: Citation
    #: The first followed site that listed it.
    subscription: models.Subscription
    first_seen: datetime
    #: Whether any followed site still lists it.
    listed: bool


def entries(subscriptions: Sequence[models.Subscription]) -> list[Entry]:
    """The publications of these sites: the last found first, and then the latest year."""
    by_site = {subscription.site_id: subscription for subscription in subscriptions}
    by_publication = defaultdict(list)
    for row in models.Citation.objects.filter(site__in=by_site).order_by("first_seen", "id"):
        by_publication[row.publication_id].append(row)
    found = [_entry(rows, by_site[rows[0].site_id]) for rows in by_publication.values()]
    return sorted(found, key=lambda entry: (entry.first_seen, entry.citation.year or 0), reverse=True)


def _entry(rows: list[models.Citation], subscription: models.Subscription) -> Entry:
    listed = [row for row in rows if row.listed]
    best = merge([row.printed for row in listed or rows[-1:]])
    return Entry(rows[0].publication_id, best, subscription, rows[0].first_seen, bool(listed))
