"""Make a paper that a user has added one with the publication that a site lists. No other user is affected."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from pubwatch.citations import Citation
from pubwatch.codec import from_json
from pubwatch.identity import Features, relate
from pubwatch.identity.keys import index_keys
from pubwatch.service import models
from pubwatch.service.db import bulk
from pubwatch.service.folder import entries, sync
from pubwatch.service.folder.groups import Groups


def index_added(rows: Iterable[models.Entry]) -> None:
    """Store the identifiers of those that were added, as they were given and as they are corrected."""
    for row in rows:
        if row.is_added and row.kept:
            values = {value for each in _as_given(row) for value in index_keys(each)}
            row.added_identifiers.all().delete()
            models.AddedIdentifier.objects.bulk_create(models.AddedIdentifier(value=each, entry=row) for each in values)


def attach_added(listed: Sequence[tuple[UUID, Collection[int], Sequence[Citation]]]) -> None:
    """Join every user's added papers with those that they are. Each has its publication, index keys and citations."""
    by_value = defaultdict(list)
    candidates: defaultdict[int, list[tuple[UUID, Features]]] = defaultdict(list)
    for publication, values, citations in listed:
        for value in values:
            by_value[value].append((publication, citations))
    for value, entry in bulk.select(models.AddedIdentifier, ("value", "entry"), "value", by_value):
        candidates[entry] += [(id_, Features(each)) for id_, citations in by_value[value] for each in citations]
    for id_, found in candidates.items():
        attach(models.Entry.objects.get(id=id_), found)


def attach(row: models.Entry, candidates: Sequence[tuple[UUID, Features]]) -> None:
    """Join an added paper with the candidate that is the same, if any is. It keeps its id and key."""
    groups = Groups(row.user_id)
    root = row.user.entries.get(id=groups.root(row.id))
    if not (row.is_added and row.kept) or entries.load([root])[0].versions:
        return
    given = _as_given(row)
    links = [(relate(own, theirs), id_, theirs) for id_, theirs in candidates for own in given]
    if not (same := [(link.strength, id_, theirs) for link, id_, theirs in links if link.answer == "same"]):
        return
    _, publication, theirs = max(same, key=lambda each: each[:2])
    if (doi := given[0].citation.doi) and not theirs.citation.doi:  # the site's citation replaces the given one
        root.edits = {"doi": doi} | root.edits
        root.save(update_fields=["edits"])
    if not (other := row.user.entries.filter(publication=publication).first()):
        row.shown_as_id, row.publication_id = row.shown_id, publication
        row.save(update_fields=["shown_as", "publication"])
    elif (other_root := groups.root(other.id)) != root.id:
        row.user.entries.filter(id=other_root).update(merged_into=root, passed_on=None)
    sync.update_entries(row.user, [publication])


def _as_given(row: models.Entry) -> list[Features]:
    kept = from_json(Citation, row.kept)
    return [Features(citation) for citation in dict.fromkeys([kept, entries.apply_edits(kept, row)])]
