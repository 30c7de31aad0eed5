"""Creates publications, indexes them, and finds those that a citation may belong to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from uuid import UUID, uuid4

from pubwatch.citations import Citation
from pubwatch.formats import citation_key
from pubwatch.identity import Features, Member
from pubwatch.identity.keys import index_keys
from pubwatch.service import models
from pubwatch.service.completion.answers import list_records
from pubwatch.service.db import bulk
from pubwatch.service.db.bulk import batched

#: An identifier that more publications than this have is a group's favourite phrase, and tells none of them apart.
MAX_SHARING = 24
EARLIEST_FIRST = attrgetter("first_seen", "id")


def create_publications(citations: Sequence[Citation]) -> list[models.Publication]:
    return create_with_keys(list(map(citation_key, citations)))


def create_with_keys(keys: Sequence[str]) -> list[models.Publication]:
    """Create a publication for each key. If a key is taken, a part of the id is appended."""
    publications = [models.Publication(uuid4(), key, None) for key in keys]
    taken = {key for [key] in bulk.select(models.Publication, ["key"], "key", keys)}
    for publication in publications:
        if publication.key in taken:
            publication.key += f"-{publication.id.hex[:8]}"
        taken.add(publication.key)
        publication._state.adding = False
    bulk.insert_objects(publications)
    return publications


def index_publications(citations: Iterable[tuple[UUID, Features]]) -> None:
    store_identifiers((value, publication) for publication, features in citations for value in index_keys(features))


def store_identifiers(pairs: Iterable[tuple[int, UUID]]) -> None:
    fields = ("value", "publication")
    bulk.insert(models.Identifier, fields, pairs, unique=fields)


def find_candidates(citations: Iterable[Features]) -> set[UUID]:
    """Return the publications that share an identifier with any of the citations."""
    sharing = find_sharing({value for features in citations for value in index_keys(features)})
    return {publication for each in sharing.values() for publication in each}


def find_sharing(values: Collection[int]) -> dict[int, list[UUID]]:
    """Return the publications that have each of these identifiers, if any do and it tells them apart."""
    sharing, fields = defaultdict(list), ("value", "publication")
    for value, publication in bulk.select_rare(models.Identifier, fields, "value", values, MAX_SHARING):
        sharing[value].append(publication)
    return dict(sharing)


def load_citations(publications: Collection[UUID]) -> dict[UUID, list[models.Citation]]:
    """Return the citations of each publication that has any, earliest first."""
    rows = defaultdict(list)
    for row in sorted(bulk.select_objects(models.Citation, "publication", publications), key=EARLIEST_FIRST):
        rows[row.publication_id].append(row)
    return dict(rows)


def as_members(rows: Sequence[models.Citation], *, is_open: bool = False) -> list[Member]:
    """An outdated wording counts against a match only if no site lists the paper any longer."""
    is_gone = not any(row.listed for row in rows)
    return [Member(Features(row.printed), is_open, row.listed, can_veto=row.listed or is_gone) for row in rows]


def load_records(publications: Collection[UUID]) -> dict[UUID, list[Citation]]:
    """Return the indexes' records of each publication that has been looked up."""
    rows = bulk.select_objects(models.Completion, "publication", publications)
    return {row.publication_id: list_records(row.lookup) for row in rows}


def records_as_members(records: Iterable[Citation], *, is_open: bool = False) -> list[Member]:
    """An index's record can link two citations. Only what sites print keeps two apart."""
    return [Member(Features(record), is_open, is_listed=False, can_veto=False) for record in records]


def mark_stale(publications: Iterable[UUID]) -> None:
    """Have completion see whether its answers still fit these publications, whose citations have changed."""
    for batch in batched(publications):
        models.Completion.objects.filter(publication__in=batch).update(is_stale=True)
