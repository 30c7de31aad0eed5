"""Add a paper that no followed site lists, and remove it again."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from pubwatch.citations import Citation
from pubwatch.codec import to_json
from pubwatch.errors import InputError
from pubwatch.identity import Features, relate
from pubwatch.identity.keys import index_keys
from pubwatch.service import models
from pubwatch.service.catalogue.publications import create_publications, find_candidates, load_citations
from pubwatch.service.corrections.matching import attach, index_added
from pubwatch.service.folder import corrections, entries, search, sync
from pubwatch.service.folder.groups import Groups
from pubwatch.service.researchers import credits
from pubwatch.text.search import split_words

MAX_SEARCH_RESULTS = 100


@transaction.atomic
def add_paper(
    user: models.User, citation: Citation, researcher: models.Researcher | None = None
) -> tuple[entries.FolderEntry, bool]:
    """Return the paper's entry, and whether it is new. One that was hidden or doubtful is put in the folder."""
    features = Features(citation)
    if known := _find_in_folder(user, features):
        row = known.row
        if row.is_hidden or row.is_doubtful:
            corrections.mark(row, is_hidden=False, is_confirmed=True)
    else:
        [publication] = create_publications([citation])
        row = user.entries.create(
            publication=publication, first_seen=timezone.now(), is_added=True, is_confirmed=True, kept=to_json(citation)
        )
        index_added([row])
        sync.update_entries(user, [publication.id])
        # The user may follow one of these sites later.
        listed = load_citations(find_candidates([features]))
        attach(row, [(id_, Features(each.printed)) for id_, rows in listed.items() for each in rows])
    if researcher:
        credits.decide(row, researcher, True)
    return entries.load_by_ids([row.id])[0], not known


def _find_in_folder(user: models.User, features: Features) -> entries.FolderEntry | None:
    """The search finds those whose title or DOI comes from a correction or an index, and so is no identifier."""
    added = models.AddedIdentifier.objects.filter(value__in=index_keys(features)).values("entry")
    rows = user.entries.filter(Q(publication__in=find_candidates([features])) | Q(id__in=added))
    ids = set(map(Groups(user.id).root, rows.values_list("id", flat=True)))
    for query in filter(None, [" ".join(split_words(features.title)), features.doi]):
        found = user.entries.filter(search.condition(query), is_present=True)
        ids.update(found.values_list("id", flat=True)[:MAX_SEARCH_RESULTS])
    same = [
        (link.strength, entry)
        for entry in entries.load_by_ids(sorted(ids))
        for each in (entry.citation, *(version.citation for version in entry.versions))
        if entry.row.is_present and (link := relate(features, Features(each))).answer == "same"
    ]
    return max(same, key=lambda pair: pair[0])[1] if same else None


@transaction.atomic
def remove_paper(row: models.Entry) -> None:
    """The row stays, so that a repository that has harvested the paper learns that it is gone."""
    if entries.load([row])[0].versions or not row.is_added:
        raise InputError("Only a paper that you added, and that none of your sites lists, can be removed. Hide it.")
    group = row.user.entries.filter(publication__in=Groups(row.user_id).publications(row))
    models.AddedIdentifier.objects.filter(entry__in=group).delete()
    group.update(is_added=False, is_starred=False, is_confirmed=False, kept=None, edits={})
    sync.update_entries(row.user, [row.publication_id])
