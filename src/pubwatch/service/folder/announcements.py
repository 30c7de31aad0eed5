"""Decide whether a paper that enters a user's folder is news to them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from pubwatch.citations import Citation
from pubwatch.codec import to_json
from pubwatch.identity import merge
from pubwatch.identity.doubt import is_doubtful
from pubwatch.indexes import complete
from pubwatch.service import models
from pubwatch.service.folder import entries
from pubwatch.service.folder.versions import Version

#: The detail of a `doubtful` event that announces the item to the one user for whom it has become a paper.
CONFIRMED = "confirmed"


class Arrival(NamedTuple):
    """An entry that is in the folder as a paper for the first time."""

    row: models.Entry
    versions: Sequence[Version]


def announce(user: models.User, arrivals: Sequence[Arrival]) -> None:
    """Set `announced_at` on those that a site added while the user followed it. The caller saves the rows."""
    additions = _find_additions(user, {each.row.publication_id for _, versions in arrivals for each in versions})
    for row, versions in arrivals:
        places = {(each.row.publication_id, each.row.site_id) for each in versions if not each.is_parted}
        if events := [event for place in places for event in additions.get(place, ())]:
            event = max(events, key=lambda each: (each.kind == models.Event.Kind.NEW, each.id))
            if event.kind != models.Event.Kind.NEW or all(is_doubtful(each.row.printed) for each in versions):
                event = _store_confirmation(user, event, _complete(versions))
            row.announced_at, row.is_read = event.at, False


def _find_additions(user: models.User, publications: set[UUID]) -> dict[tuple[UUID | None, int], list[models.Event]]:
    """Return the events that added these publications since the user followed each site, by publication and site."""
    events = models.Event.objects.filter(
        publication__in=publications,
        kind__in=(models.Event.Kind.NEW, models.Event.Kind.DOUBTFUL),
        site__subscriptions__user=user,
        site__subscriptions__added_at__lte=F("at"),
    )
    found = defaultdict(list)
    for event in events.exclude(detail=CONFIRMED).defer("data"):
        found[event.publication_id, event.site_id].append(event)
    return found


def _complete(versions: Sequence[Version]) -> Citation:
    """Return the citation for an event. Other users see it too, so it has nothing of this user's."""
    printed = merge([each.row.printed for each in versions])
    return complete(printed, lookup) if (lookup := entries.find_lookup(printed, versions)) else printed


def _store_confirmation(user: models.User, added: models.Event, citation: Citation) -> models.Event:
    """Store and queue a fresh event, since a client's cursor may have passed the one that added the item."""
    event = models.Event.objects.create(
        site_id=added.site_id,
        publication_id=added.publication_id,
        kind=models.Event.Kind.DOUBTFUL,
        detail=CONFIRMED,
        at=timezone.now(),
        data=to_json(citation),
        is_printed=True,
    )
    user.news.create(channel=models.News.UNROUTED, kind=models.News.Kind.NEW, event=event, at=event.at)
    return event
