"""The events of a site as one user sees them: under their ids, merges, partings and edits."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from pubwatch.citations import Citation
from pubwatch.service import models
from pubwatch.service.folder import entries, versions
from pubwatch.service.folder.announcements import CONFIRMED
from pubwatch.service.folder.groups import Groups

ADDITIONS = (models.Event.Kind.NEW, models.Event.Kind.DOUBTFUL)


@dataclass(frozen=True, slots=True)
class PaperEvent:
    """An event about a paper in the user's folder."""

    event: models.Event
    #: The entry that stands for the paper.
    row: models.Entry
    #: The event's citation, with the owner of its site and the user's edits.
    citation: Citation
    #: This is the one event that made the paper news to the user.
    is_announcement: bool

    @property
    def kind(self) -> str:
        return models.Event.Kind.NEW if self.is_announcement else self.event.kind

    @property
    def detail(self) -> str:
        return "" if self.is_announcement else self.event.detail

    @property
    def is_shown(self) -> bool:
        is_repeat = self.event.kind in ADDITIONS and not self.is_announcement
        return not (self.row.is_hidden or self.row.is_doubtful or is_repeat)


def select(user: models.User) -> QuerySet[models.Event]:
    """Return the events since the user followed each site, less most that `PaperEvent.is_shown` would reject."""
    followed = user.subscriptions.filter(site=OuterRef("site"), added_at__lte=OuterRef("at"))
    own = user.entries.filter(publication=OuterRef("publication"))
    # A paper that appears only on an excluded page has no listing for that site.
    shown = own.filter(
        Q(is_hidden=False, is_doubtful=False) | Q(merged_into__isnull=False),
        listings__subscription__site=OuterRef("site"),
    )
    parted = user.partings.filter(citation__publication=OuterRef("publication"), citation__site=OuterRef("site"))
    announced = own.filter(Q(announced_at=OuterRef("at")) | Q(merged_into__isnull=False))
    is_about_a_paper = (Exists(shown) | Exists(parted)) & (~Q(kind__in=ADDITIONS) | Exists(announced))
    return models.Event.objects.filter(Exists(followed), Q(publication=None) | is_about_a_paper)


def load(user: models.User, events: Sequence[models.Event]) -> dict[int, PaperEvent]:
    """Return the events about papers that the user's folder has from that site, by event id."""
    if not (publications := {event.publication_id for event in events if event.publication_id}):
        return {}
    by_publication, groups = versions.load(user.id, publications), Groups(user.id)
    places: defaultdict[tuple[UUID | None, int], list[tuple[UUID, versions.Version]]] = defaultdict(list)
    for publication, found in by_publication.items():
        for version in found:
            places[version.row.publication_id, version.row.site_id].append((publication, version))
    rows = {row.publication_id: row for row in user.entries.filter(publication__in={*publications, *by_publication})}
    roots = {row.id: row for row in rows.values()}
    roots |= user.entries.in_bulk({groups.root(id_) for id_ in roots} - roots.keys())
    loaded = {}
    for event in events:
        if (candidates := places.get((event.publication_id, event.site_id))) and (citation := event.citation):
            publication, version = max(candidates, key=lambda each: _likeness(each[1], citation))
            if own := rows.get(publication):
                row = roots[groups.root(own.id)]
                announced = rows.get(version.row.publication_id, row) if version.is_parted else row
                edited = entries.apply_edits(version.add_owner(citation), row)
                loaded[event.id] = PaperEvent(event, row, edited, _announces(event, announced))
    return loaded


def _likeness(version: versions.Version, citation: Citation) -> tuple[bool, bool, bool]:
    """Rank a site's versions of a paper by how surely an event's citation is about them."""
    data = version.row.data
    return data.get("text") == citation.text, data.get("title") == citation.title, not version.is_parted


def _announces(event: models.Event, row: models.Entry) -> bool:
    return (event.kind == models.Event.Kind.NEW or event.detail == CONFIRMED) and event.at == row.announced_at
