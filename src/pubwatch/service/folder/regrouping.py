"""A user merges two papers or parts a version from one, for themselves, and undoes either."""

from django.db import transaction
from django.db.models import Q

from pubwatch.errors import InputError
from pubwatch.service import models
from pubwatch.service.catalogue.publications import create_publications
from pubwatch.service.folder import entries, merged_marks, sync
from pubwatch.service.folder.groups import Groups


def list_merged(row: models.Entry) -> list[entries.FolderEntry]:
    """Return the entries merged into this one that have versions of their own, and so can stand alone again."""
    members = entries.load_by_ids([member.id for member in Groups(row.user_id).members(row.id)])
    return [member for member in members if member.versions]


def list_partings(row: models.Entry) -> list[models.Parting]:
    """Return the user's partings that took a version from this paper, or that made it."""
    publications = Groups(row.user_id).publications(row)
    concern_it = Q(publication__in=publications) | Q(citation__publication__in=publications)
    return list(models.Parting.objects.filter(concern_it, user=row.user_id).select_related("citation").order_by("id"))


@transaction.atomic
def merge(row: models.Entry, other: models.Entry) -> None:
    """Merge the other entry into this one, which keeps its id and key."""
    groups = Groups(row.user_id)
    if groups.root(row.id) == groups.root(other.id):
        raise InputError("These are one paper already.")
    other.merged_into, other.passed_on = row, None
    other.save(update_fields=["merged_into", "passed_on"])
    sync.update_entries(row.user, [row.publication_id])


@transaction.atomic
def unmerge(merged: models.Entry) -> None:
    """Give a merged entry its own place again, with the marks and edits that it had."""
    if not (root := merged.merged_into):
        return
    merged_marks.take_back(merged, root)
    # Present, so that the sync does not take it for a paper that has just arrived.
    merged.merged_into, merged.is_present = None, True
    merged.save(update_fields=["merged_into", "is_present"])
    sync.update_entries(root.user, [root.publication_id, merged.publication_id])


@transaction.atomic
def part(row: models.Entry, citation: models.Citation) -> models.Entry:
    """Make one version of a paper an entry of its own, and return that. It is no news."""
    [entry] = entries.load([row])
    if not (version := next((each for each in entry.versions if each.row == citation), None)):
        raise InputError("That is no longer a version of this paper.")
    if len(entry.versions) == 1:
        raise InputError("This paper has only one version.")
    [publication] = create_publications([version.citation])
    row.user.partings.update_or_create(citation=citation, defaults={"publication": publication})
    parted = row.user.entries.create(publication=publication, first_seen=citation.first_seen, is_confirmed=True)
    sync.update_entries(row.user, [row.publication_id, publication.id])
    return parted


@transaction.atomic
def rejoin(parting: models.Parting) -> None:
    """Undo a parting. The id, key, marks and edits that the version had on its own go back with it."""
    user, home = parting.user, parting.citation.publication_id
    parting.delete()
    # Present, so that the sync does not take it for a paper that has just arrived.
    user.entries.filter(publication=home).update(is_present=True)
    sync.update_entries(user, [home, parting.publication_id])
    emptied = user.entries.filter(publication=parting.publication_id, is_present=False, merged_into=None).first()
    if emptied and (row := user.entries.filter(publication=home).first()):
        emptied.is_confirmed = False  # the parting confirmed it, not the user
        emptied.save(update_fields=["is_confirmed"])
        merge(row, emptied)
