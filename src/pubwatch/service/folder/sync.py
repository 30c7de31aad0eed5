"""Update folder entries from the citations on a user's sites and the user's edits."""

from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import islice
from uuid import UUID

from django.db import transaction
from django.db.models import F, Min

from pubwatch.service import models
from pubwatch.service.db.codec import to_json
from pubwatch.service.folder import entries
from pubwatch.text.search import fold

BATCH_SIZE = 500
#: Enough for about 150 authors. A longer row would not fit in a PostgreSQL index.
MAX_SEARCH_BYTES = 2500
#: The fields of an entry that a sync sets.
DERIVED_FIELDS = ("is_present", "first_seen", "announced_at", "is_read", "year", "rank", "words", "kept")


def update_followers(site: models.Site, publications: Collection[UUID]) -> None:
    """Update all followers' entries. Call this in the transaction that changed the site, after storing its events."""
    if publications:
        for user in models.User.objects.filter(subscriptions__site=site):
            update_entries(user, publications)


def update_site(subscription: models.Subscription) -> None:
    update_entries(subscription.user, subscription.site.citations.order_by("id").values_list("publication", flat=True))


@transaction.atomic
def update_entries(user: models.User, publications: Iterable[UUID]) -> None:
    """Add or update the user's entries for these publications."""
    rest = iter(dict.fromkeys(publications))
    while some := list(islice(rest, BATCH_SIZE)):
        _update_batch(user, some)


def keep_starred(subscription: models.Subscription) -> None:
    """Copy the citations of starred papers into their entries. Call this before unsubscribing or excluding a page."""
    rows = list(subscription.entries.filter(is_starred=True))
    for row, entry in zip(rows, entries.load(rows), strict=True):
        row.kept = to_json(entry.citation)
    models.Entry.objects.bulk_update(rows, ["kept"])


def _update_batch(user: models.User, publications: list[UUID]) -> None:
    rows = {row.publication_id: row for row in user.entries.filter(publication__in=publications)}
    sightings, announced = entries.site_citations(user.id, publications), _announcement_times(user, publications)
    for publication in publications:
        if seen := sightings.get(publication):
            row = rows.setdefault(publication, models.Entry(user=user, publication_id=publication))
            row.first_seen, row.kept = seen[0].row.first_seen, None
            if publication in announced and not row.announced_at:  # once, however many sites come to list it
                row.announced_at, row.is_read = announced[publication], False
    for publication, row in rows.items():
        row.is_present = publication in sightings or bool(row.is_starred and row.kept)
        if row.is_present:
            _set_search_fields(row, sightings.get(publication, []))
    models.Listing.objects.filter(entry__in=[row.id for row in rows.values() if row.id]).delete()
    saved = models.Entry.objects.bulk_create(
        rows.values(), update_conflicts=True, unique_fields=("user", "publication"), update_fields=DERIVED_FIELDS
    )
    pairs = ((row.id, each.subscription.id) for row in saved for each in sightings.get(row.publication_id, []))
    models.Listing.objects.bulk_create(models.Listing(entry_id=a, subscription_id=b) for a, b in dict.fromkeys(pairs))


def _set_search_fields(row: models.Entry, seen: list[entries.SiteCitation]) -> None:
    citation = entries.best_citation(row, seen)
    owner = [citation.owner] if citation.omits_owner else []
    words = " | ".join(map(fold, filter(None, [citation.title, citation.venue, *owner, *citation.authors])))
    row.words = words.encode(errors="replace")[:MAX_SEARCH_BYTES].decode(errors="ignore")
    row.year = citation.year
    row.rank = int(row.announced_at.timestamp()) if row.announced_at else citation.year or 0


def _announcement_times(user: models.User, publications: list[UUID]) -> dict[UUID, datetime]:
    events = models.Event.objects.filter(
        publication__in=publications,
        kind=models.Event.Kind.NEW,
        site__subscriptions__user=user,
        site__subscriptions__added_at__lte=F("at"),
    )
    return dict(events.values_list("publication").annotate(Min("at")))
