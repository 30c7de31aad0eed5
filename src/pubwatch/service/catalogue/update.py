from collections.abc import Mapping
from datetime import datetime

from pubwatch.changes import compare, identify
from pubwatch.changes.sections import Sections
from pubwatch.scan.snapshot import Snapshot, collect_texts
from pubwatch.service import models
from pubwatch.service.catalogue.publications import SiteCatalogue


def update_catalogue(
    site: models.Site, snapshot: Snapshot, now: datetime, earlier: Mapping[str, Sections] | None = None
) -> list[models.Event]:
    """Store a site's citations, and return the events. Without the `earlier` text of its lists, nothing is news."""
    c = SiteCatalogue(site)
    if earlier is None:
        return c.write(identify(c.known, snapshot.citations), now)
    after = collect_texts(snapshot.pages)
    return c.write(compare(c.known, snapshot.citations, before=earlier, after=after, today=now.date()), now)
