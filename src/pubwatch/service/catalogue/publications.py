"""Creates publications, indexes them, and finds those that a citation may belong to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar
from uuid import UUID

from pubwatch.citations import Citation
from pubwatch.formats import citation_key
from pubwatch.identity import Features, Member
from pubwatch.identity.keys import index_keys
from pubwatch.service import models
from pubwatch.service.completion.answers import list_records

T = TypeVar("T")

#: How many values go into one query.
BATCH_SIZE = 500
#: An identifier that more publications than this have is a group's favourite phrase, and tells none of them apart.
MAX_SHARING = 24


def create_publications(citations: Sequence[Citation]) -> list[models.Publication]:
    """Create a publication for each citation. If its key is taken, a part of its id is appended."""
    publications = [models.Publication(key=citation_key(citation)) for citation in citations]
    taken: set[str] = set()
    for batch in batched(publication.key for publication in publications):
        taken.update(models.Publication.objects.filter(key__in=batch).values_list("key", flat=True))
    for publication in publications:
        if publication.key in taken:
            publication.key += f"-{publication.id.hex[:8]}"
        taken.add(publication.key)
    return models.Publication.objects.bulk_create(publications)


def index_publications(citations: Iterable[tuple[UUID, Features]]) -> None:
    pairs = {(value, publication) for publication, features in citations for value in index_keys(features)}
    rows = (models.Identifier(value=value, publication_id=publication) for value, publication in pairs)
    models.Identifier.objects.bulk_create(rows, ignore_conflicts=True)


def find_candidates(citations: Iterable[Features]) -> set[UUID]:
    """Return the publications that share an identifier with any of the citations."""
    sharing = defaultdict(list)
    for batch in batched({value for features in citations for value in index_keys(features)}):
        for value, publication in models.Identifier.objects.filter(value__in=batch).values_list("value", "publication"):
            sharing[value].append(publication)
    return {publication for each in sharing.values() if len(each) <= MAX_SHARING for publication in each}


def load_citations(
    publications: Collection[UUID], besides: models.Site | None = None
) -> dict[UUID, list[models.Citation]]:
    """Return the citations of each publication that has any, earliest first, optionally without one site's."""
    rows = defaultdict(list)
    for batch in batched(publications):
        query = models.Citation.objects.filter(publication__in=batch).order_by("first_seen", "id")
        for row in query.exclude(site=besides) if besides else query:
            rows[row.publication_id].append(row)
    return dict(rows)


def as_members(rows: Sequence[models.Citation], *, is_open: bool = False) -> list[Member]:
    """An outdated wording counts against a match only if no site lists the paper any longer."""
    is_gone = not any(row.listed for row in rows)
    return [Member(Features(row.printed), is_open, row.listed, can_veto=row.listed or is_gone) for row in rows]


def load_records(publications: Collection[UUID]) -> dict[UUID, list[Citation]]:
    """Return the indexes' records of each publication that has been looked up."""
    rows = (row for batch in batched(publications) for row in models.Completion.objects.filter(publication__in=batch))
    return {row.publication_id: list_records(row.lookup) for row in rows}


def records_as_members(records: Iterable[Citation], *, is_open: bool = False) -> list[Member]:
    """An index's record can link two citations. Only what sites print keeps two apart."""
    return [Member(Features(record), is_open, is_listed=False, can_veto=False) for record in records]


def mark_stale(publications: Iterable[UUID]) -> None:
    """Have completion see whether its answers still fit these publications, whose citations have changed."""
    for batch in batched(publications):
        models.Completion.objects.filter(publication__in=batch).update(is_stale=True)


def batched(values: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(values)
    while batch := list(islice(rest, BATCH_SIZE)):
        yield batch
