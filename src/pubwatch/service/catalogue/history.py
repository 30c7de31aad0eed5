"""Loads what the catalogue has on one site's publications, without decoding their citations."""

from uuid import UUID

from pubwatch.comparison.findings import History, OwnCitation
from pubwatch.service import models
from pubwatch.service.catalogue.publications import load_records
from pubwatch.service.db import bulk

Kind = models.Event.Kind


def load_history(site: models.Site) -> History:
    rows = bulk.select(models.Citation, ("id", *OwnCitation._fields), "site", [site.id])
    own = tuple(OwnCitation(*row[1:]) for row in sorted(rows))
    if not (publications := {row.publication for row in own if not row.is_set_aside}):
        return History(own)
    everywhere = bulk.select(
        models.Citation, ("id", "site", "listed", "publication", "data"), "publication", publications
    )
    elsewhere = tuple(row[3:] for row in sorted(everywhere) if row[1] != site.id and row[2])
    records = tuple((id_, each) for id_, found in sorted(load_records(publications).items()) for each in found)
    return History(own, elsewhere, records, _find_waiting(site))


def _find_waiting(site: models.Site) -> frozenset[UUID]:
    events = site.events.filter(kind__in=(Kind.NEW, Kind.DOUBTFUL), detail="").order_by("id")
    last_event = dict(events.values_list("publication", "kind"))
    return frozenset(publication for publication, kind in last_event.items() if kind == Kind.DOUBTFUL)
