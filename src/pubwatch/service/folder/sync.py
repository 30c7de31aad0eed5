"""Keeping each folder's entries in step with the citations of its sites, and with its user's corrections."""

from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import islice
from uuid import UUID

from django.db import transaction
from django.db.models import F, Min

from pubwatch.service import models
from pubwatch.service.db.codec import to_json
from pubwatch.service.folder import entries
from pubwatch.text.search import folded

PUBLICATIONS_AT_ONCE = 500
#: About 150 authors. A longer row would not fit in an index of PostgreSQL.
SEARCHED_BYTES = 2500
#: The fields of an entry that refiling sets.
DRAWN = ("is_present", "first_seen", "announced_at", "is_read", "year", "rank", "words", "kept")


def file_for_followers(site: models.Site, publications: Collection[UUID]) -> None:
    """Call it in the transaction that changed these publications of the site, after their events are stored."""
    if publications:
        for user in models.User.objects.filter(subscriptions__site=site):
            refile(user, publications)


def refile_site(subscription: models.Subscription) -> None:
    refile(subscription.user, subscription.site.citations.order_by("id").values_list("publication", flat=True))


@transaction.atomic
def refile(user: models.User, publications: Iterable[UUID]) -> None:
    """Add or update the user's entries for these publications."""
    rest = iter(dict.fromkeys(publications))
    while some := list(islice(rest, PUBLICATIONS_AT_ONCE)):
        _refile(user, some)


def keep_starred(subscription: models.Subscription) -> None:
    """Call it before the site is left, or its pages are set aside, so that no starred paper is lost."""
    rows = list(subscription.entries.filter(is_starred=True))
    for row, entry in zip(rows, entries.entries_of(rows), strict=True):
        row.kept = to_json(entry.citation)
    models.Entry.objects.bulk_update(rows, ["kept"])


def _refile(user: models.User, publications: list[UUID]) -> None:
    rows = {row.publication_id: row for row in user.entries.filter(publication__in=publications)}
    sightings, announced = entries.sightings(user.id, publications), _announced(user, publications)
    for publication in publications:
        if seen := sightings.get(publication):
            row = rows.setdefault(publication, models.Entry(user=user, publication_id=publication))
            row.first_seen, row.kept = seen[0].row.first_seen, None
            if publication in announced and not row.announced_at:  # once, however many sites come to list it
                row.announced_at, row.is_read = announced[publication], False
    for publication, row in rows.items():
        row.is_present = publication in sightings or bool(row.is_starred and row.kept)
        if row.is_present:
            _describe(row, sightings.get(publication, []))
    models.Listing.objects.filter(entry__in=[row.id for row in rows.values() if row.id]).delete()
    saved = models.Entry.objects.bulk_create(
        rows.values(), update_conflicts=True, unique_fields=("user", "publication"), update_fields=DRAWN
    )
    pairs = ((row.id, each.subscription.id) for row in saved for each in sightings.get(row.publication_id, []))
    models.Listing.objects.bulk_create(models.Listing(entry_id=a, subscription_id=b) for a, b in dict.fromkeys(pairs))


def _describe(row: models.Entry, seen: list[entries.Sighting]) -> None:
    citation = entries.citation_of(row, seen)
    owner = [citation.owner] if citation.omits_owner else []
    words = " | ".join(map(folded, filter(None, [citation.title, citation.venue, *owner, *citation.authors])))
    row.words = words.encode(errors="replace")[:SEARCHED_BYTES].decode(errors="ignore")
    row.year = citation.year
    row.rank = int(row.announced_at.timestamp()) if row.announced_at else citation.year or 0


def _announced(user: models.User, publications: list[UUID]) -> dict[UUID, datetime]:
    events = models.Event.objects.filter(
        publication__in=publications,
        kind=models.Event.Kind.NEW,
        site__subscriptions__user=user,
        site__subscriptions__added_at__lte=F("at"),
    )
    return dict(events.values_list("publication").annotate(Min("at")))
