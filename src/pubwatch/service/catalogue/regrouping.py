"""Merges and splits publications. Each user keeps the ids, keys, marks and edits that they had."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from uuid import UUID, uuid4

from pubwatch.citations import Citation
from pubwatch.formats import citation_key
from pubwatch.identity import Features, merge, relate
from pubwatch.service import models
from pubwatch.service.catalogue.publications import create_publications, index_publications
from pubwatch.service.completion import answers
from pubwatch.service.folder import sync

NEVER = datetime.max.replace(tzinfo=UTC)


def merge_publications(survivor: UUID, others: Sequence[UUID]) -> None:
    """Move everything of the others to the survivor. Their ids and keys become aliases of it."""
    everyone = [survivor, *others]
    for model in (models.Citation, models.Event):
        model.objects.filter(publication__in=others).update(publication=survivor)
    identifiers = models.Identifier.objects.filter(publication__in=others)
    moved = [models.Identifier(value=each.value, publication_id=survivor) for each in identifiers]
    identifiers.delete()
    models.Identifier.objects.bulk_create(moved, ignore_conflicts=True)
    models.Publication.objects.filter(merged_into__in=others).update(merged_into=survivor)
    models.Publication.objects.filter(id__in=others).update(merged_into=survivor)
    _merge_completions(everyone, survivor)
    by_user = defaultdict(list)
    for entry in models.Entry.objects.filter(publication__in=everyone).select_related("user"):
        by_user[entry.user].append(entry)
    for user, entries in by_user.items():
        _merge_entries(entries, survivor)
        sync.update_entries(user, everyone)


def split_publication(publication: models.Publication, parts: Sequence[Sequence[models.Citation]]) -> list[UUID]:
    """Give each part but one a publication of its own, and return the publications of the parts.

    The id stays with the paper for which the key was made.
    """
    papers = [merge([row.printed for row in rows]) for rows in parts]
    keeper = max(range(len(parts)), key=lambda at: _claim(publication, parts[at]))
    created = iter(create_publications([paper for at, paper in enumerate(papers) if at != keeper]))
    ids = [publication.id if at == keeper else next(created).id for at in range(len(parts))]
    publication.identifiers.all().delete()
    for id_, rows in zip(ids, parts, strict=True):
        models.Citation.objects.filter(id__in=[row.id for row in rows]).update(publication=id_)
        index_publications((id_, Features(row.printed)) for row in rows)
    _move_completion(publication, dict(zip(ids, papers, strict=True)))
    for event in publication.events.all():
        at = max(range(len(parts)), key=lambda at: (_fit(event.site_id, event.citation, parts[at]), at == keeper))
        models.Event.objects.filter(id=event.id).update(publication=ids[at])
    for entry in publication.entries.select_related("user"):
        followed = set(entry.user.subscriptions.values_list("site", flat=True))
        visible = [at for at, rows in enumerate(parts) if any(row.site_id in followed for row in rows)]
        if visible and keeper not in visible:
            entry.shown_as_id, entry.publication_id = entry.shown_as_id or publication.id, ids[visible[0]]
            entry.save(update_fields=["shown_as", "publication"])
        # A paper that the split brings to light was there before, so it is no news.
        others = [ids[at] for at in visible if ids[at] != entry.publication_id]
        models.Entry.objects.bulk_create(
            models.Entry(user=entry.user, publication_id=id_, first_seen=entry.first_seen, is_present=True)
            for id_ in others
        )
        sync.update_entries(entry.user, ids)
    return ids


def _merge_completions(publications: Sequence[UUID], survivor: UUID) -> None:
    """Keep the answer that says the most."""
    rows = models.Completion.objects.filter(publication__in=publications)
    if found := list(rows.order_by("-asked_at")):
        best = max(
            found, key=lambda row: (bool(answers.find_article(row.lookup)), len(answers.list_records(row.lookup)))
        )
        rows.delete()
        best.publication_id, best.is_stale = survivor, True
        best.save()


def _move_completion(publication: models.Publication, parts: Mapping[UUID, Citation]) -> None:
    """The answer goes to a part that it fits. The other parts are looked up afresh."""
    rows = models.Completion.objects.filter(publication=publication)
    if completion := rows.first():
        rows.delete()
        if heir := next((id_ for id_, paper in parts.items() if answers.fits(completion, paper)), None):
            completion.publication_id, completion.is_stale = heir, True
            completion.save()


def _merge_entries(entries: Sequence[models.Entry], survivor: UUID) -> None:
    """The entry whose id a feed reader has seen stays. The others remain as ways to it."""
    first, *others = sorted(
        entries, key=lambda entry: (not entry.is_present, entry.announced_at or NEVER, entry.first_seen, entry.id)
    )
    for entry in others:
        first.merged_into_id = first.merged_into_id or entry.merged_into_id
        entry.merged_into, entry.passed_on = first, None
        first.kept = first.kept or entry.kept
    if first.merged_into_id in {entry.id for entry in entries}:
        first.merged_into_id = None
    if first.publication_id != survivor:
        # The two rows swap publications, which are unique for a user, and each goes on showing its own id.
        holder = next((entry for entry in others if entry.publication_id == survivor), None)
        previous, first.shown_as_id = first.publication_id, first.shown_as_id or first.publication_id
        first.publication_id = survivor
        if holder:
            models.Entry.objects.filter(merged_into=holder).update(merged_into=first)
            holder.shown_as_id, holder.publication_id = holder.shown_as_id or survivor, previous
            models.Entry.objects.filter(id=holder.id).update(publication=uuid4())  # foreign keys are checked at commit
    for entry in (first, *others):
        entry.save()


def _claim(publication: models.Publication, rows: Sequence[models.Citation]) -> tuple[bool, bool, float, int]:
    has_key = any(publication.key.startswith(citation_key(row.printed)) for row in rows)
    return has_key, any(row.listed for row in rows), -rows[0].first_seen.timestamp(), -rows[0].id


def _fit(site: int, citation: Citation | None, rows: Sequence[models.Citation]) -> float:
    """Return how well an event fits one part of its publication."""
    own = [Features(row.printed) for row in rows if row.site_id == site]
    return max((relate(Features(citation or Citation()), each).strength for each in own), default=-1)
