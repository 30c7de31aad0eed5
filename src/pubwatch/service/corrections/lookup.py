"""Load the entries that many ids or keys name."""

from collections.abc import Collection
from contextlib import suppress
from uuid import UUID

from django.db.models import Q

from pubwatch.service import models
from pubwatch.service.folder.lookup import ID_OR_KEY, find_entry


def find_entries(user: models.User, papers: Collection[str]) -> dict[str, models.Entry]:
    """As `find_entry` for a batch, in two queries unless papers were merged. Each entry is one object."""
    valid = [paper for paper in papers if ID_OR_KEY.fullmatch(paper)]
    ids = dict(models.Publication.objects.filter(key__in=valid).values_list("key", "id"))
    for paper in valid:
        with suppress(ValueError):
            ids[paper] = UUID(paper)
    # The user is not in this query, or the database would read their whole folder for each batch.
    rows = models.Entry.objects.filter(Q(publication__in=ids.values()) | Q(shown_as__in=ids.values()))
    shown = {row.shown_id: row for row in rows if row.user_id == user.id and row.is_present}
    by_id, found = {row.id: row for row in shown.values()}, {}
    for paper, id_ in ids.items():
        if row := shown.get(id_) or find_entry(user, id_):
            found[paper] = by_id.setdefault(row.id, row)
    return found
