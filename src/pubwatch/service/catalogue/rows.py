"""Writes a site's citation rows. A row stays the same while its item is edited, since users' partings point at it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from datetime import datetime
from uuid import UUID

from pubwatch.citations import Citation
from pubwatch.comparison.findings import Change
from pubwatch.service import models
from pubwatch.service.db import bulk
from pubwatch.service.db.bulk import batched
from pubwatch.text.titles import letters_only

#: A citation takes over the row that agrees with it by the first of these.
ROW_KEYS: tuple[Callable[[Citation], Hashable], ...] = (
    lambda citation: (citation.source, citation.text),
    lambda citation: letters_only(citation.text),
    lambda citation: (citation.source, letters_only(citation.title)),
    lambda citation: letters_only(citation.title),
)


def store_rows(
    site: models.Site,
    changes: Sequence[tuple[UUID, Change]],
    rows: Mapping[UUID, list[models.Citation]],
    is_shared: Mapping[str | None, bool],
    now: datetime,
) -> None:
    """Store the citations that are listed now, and keep the last wording of each other title that a paper has had."""
    kept, spare, added = [], [], []
    for publication, (finding, data, *_) in changes:
        old = [row for known in finding.known for row in rows[known.id]]
        first_seen = min((row.first_seen for row in old), default=now)
        taken, left = _assign_rows(finding.citations, old)
        for at, citation in enumerate(finding.citations):
            values = data[at], True, is_shared.get(citation.source, False)
            if row := taken.get(at):
                row.data, row.listed, row.is_on_shared_page = values
                kept.append(row)
            else:
                added.append((*values, site.id, publication, first_seen, False))
        titles = {letters_only(citation.title) for citation in finding.citations if left}
        for row in sorted(left, key=lambda row: not row.listed):
            row.listed = False
            if (title := letters_only(row.printed.title)) in titles:
                spare.append(row.id)
            else:
                titles.add(title)
                kept.append(row)
    for batch in batched(spare):
        models.Citation.objects.filter(id__in=batch).delete()
    fields = ("data", "listed", "is_on_shared_page")
    bulk.update_objects(kept, fields)
    bulk.insert(models.Citation, (*fields, "site", "publication", "first_seen", "is_set_aside"), added)


def _assign_rows(
    citations: Sequence[Citation], rows: Sequence[models.Citation]
) -> tuple[dict[int, models.Citation], list[models.Citation]]:
    """Return the row for each citation that continues one, by the citation's index, and the rows left over."""
    free = {row: row.printed for row in sorted(rows, key=lambda row: row.listed)}
    taken: dict[int, models.Citation] = {}
    for key in ROW_KEYS if rows else ():
        by_key = {key(printed): row for row, printed in free.items()}
        for at, citation in enumerate(citations):
            if at not in taken and (row := by_key.pop(key(citation), None)):
                taken[at] = row
                del free[row]
    return taken, list(free)
