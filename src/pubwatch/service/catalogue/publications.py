"""A site's publications in the database: what was known, and what a check found."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from pubwatch.changes import Finding
from pubwatch.citations import Citation
from pubwatch.formats import citation_key
from pubwatch.identity import Known, is_shared_paper, merge
from pubwatch.service import models
from pubwatch.service.db.codec import to_json
from pubwatch.service.folder import sync
from pubwatch.text.titles import letters_only

TITLE_KEY_LETTERS = 200


class SiteCatalogue:
    """The publications of one site. Read and write it in one transaction."""

    def __init__(self, site: models.Site) -> None:
        self._site = site
        self._rows: defaultdict[UUID, list[models.Citation]] = defaultdict(list)
        for row in site.citations.order_by("id"):
            self._rows[row.publication_id].append(row)
        self.known = [
            Known(
                publication,
                listed=tuple(row.printed for row in rows if row.listed),
                earlier=tuple(row.printed for row in rows if not row.listed),
            )
            for publication, rows in self._rows.items()
        ]

    def write(self, findings: Sequence[Finding], now: datetime) -> list[models.Event]:
        """Store the findings that differ from what was known, an event for each change, and the folders."""
        changed = [found for found in findings if not found.known or found.known.listed != found.citations]
        pairs = list(zip(changed, self._publications(changed), strict=True))
        models.Citation.objects.filter(site=self._site, publication__in=[id_ for _, id_ in pairs]).delete()
        models.Citation.objects.bulk_create(row for found, id_ in pairs for row in self._rows_for(found, id_, now))
        events = models.Event.objects.bulk_create(self._event(found, id_, now) for found, id_ in pairs if found.change)
        sync.update_followers(self._site, [id_ for _, id_ in pairs])
        return events

    def _publications(self, findings: Sequence[Finding]) -> list[UUID]:
        """Each finding's publication: the one it had, the one that another site has for the paper, or a new one."""
        keys = {_title_key(found.citations[0]) for found in findings if not found.known}
        elsewhere = defaultdict(list)
        for row in models.Citation.objects.exclude(site=self._site).order_by("id"):
            elsewhere[_title_key(row.printed)].append(row)
        ids, taken, created = [], set(self._rows), []
        for found in findings:
            if found.known:
                ids.append(found.known.id)
                continue
            citation = found.citations[0]
            rows = (row for row in elsewhere[_title_key(citation)] if row.publication_id not in taken)
            id_ = next((row.publication_id for row in rows if is_shared_paper(citation, row.printed)), None)
            if id_ is None:
                created.append(models.Publication(key=citation_key(merge(found.citations))))
                id_ = created[-1].id
            ids.append(id_)
            taken.add(id_)
        _create(created)
        return ids

    def _rows_for(self, found: Finding, publication: UUID, now: datetime) -> list[models.Citation]:
        """Rows for the citations listed now, after one for the last wording of each other title that it has had."""
        former = (*found.known.earlier, *found.known.listed) if found.known else ()
        titles = set(map(_title_key, found.citations))
        earlier = {_title_key(citation): citation for citation in former if _title_key(citation) not in titles}
        first_seen = self._rows[publication][0].first_seen if found.known else now
        return [
            models.Citation(
                publication_id=publication,
                site=self._site,
                data=to_json(citation),
                listed=listed,
                first_seen=first_seen,
            )
            for citations, listed in ((earlier.values(), False), (found.citations, True))
            for citation in citations
        ]

    def _event(self, found: Finding, publication: UUID, now: datetime) -> models.Event:
        is_update = found.change in ("published", "retitled")
        citations = found.citations or (found.known.listed if found.known else ())
        return models.Event(
            site=self._site,
            kind=models.Event.Kind.UPDATED if is_update else str(found.change),
            detail=str(found.change) if is_update else "",
            at=now,
            publication_id=publication,
            data=to_json(merge(citations)),
        )


def _create(publications: Sequence[models.Publication]) -> None:
    """A key that a namesake has already is lengthened by a part of the id."""
    wanted = [publication.key for publication in publications]
    taken = set(models.Publication.objects.filter(key__in=wanted).values_list("key", flat=True))
    for publication in publications:
        if publication.key in taken:
            publication.key += f"-{publication.id.hex[:8]}"
        taken.add(publication.key)
    models.Publication.objects.bulk_create(publications)


def _title_key(citation: Citation) -> str:
    return letters_only(citation.title)[:TITLE_KEY_LETTERS]
