"""A user's edits and marks. They are stored apart from check results, so they survive checks and stay private."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from pubwatch.codec import to_json
from pubwatch.service import models
from pubwatch.service.corrections.matching import index_added
from pubwatch.service.folder import entries, sync
from pubwatch.service.models.sites import is_among

#: These fields say together who wrote a paper. If some followed the site, its owner could vanish or appear twice.
BYLINE = ("authors", "et_al", "omits_owner", "owner")


@transaction.atomic
def edit(row: models.Entry, changes: Mapping[str, object]) -> None:
    """Add the fields that the user changed to their edits. One that is set back follows its source again."""
    row.refresh_from_db()
    [entry] = entries.load([row])
    _store_edits(row, combine_edits(entry, changes))


def combine_edits(entry: entries.FolderEntry, changes: Mapping[str, object]) -> dict[str, object]:
    """Return the edits that an entry has after these changes."""
    row = entry.row
    wanted = {name: to_json(value) for name, value in changes.items()}
    unedited = to_json(entries.completed_citation(row, entry.versions, row.edits | wanted))
    # A DOI that rejects the index's record is an edit even if the site prints the same.
    unedited["doi"] = entries.completed_citation(row, entry.versions, {}).doi
    edits = {name: value for name, value in row.edits.items() if name not in wanted}
    edits |= {name: value for name, value in wanted.items() if value != unedited[name]}
    if wanted.keys() & BYLINE:
        byline = {name: value for name, value in (to_json(entry.citation) | wanted).items() if name in BYLINE}
        edits = {name: value for name, value in edits.items() if name not in BYLINE}
        if any(value != unedited[name] for name, value in byline.items()):
            # An owner who is not known yet is still taken from the name that the user gives the site.
            edits |= {name: value for name, value in byline.items() if value is not None}
    return edits


@transaction.atomic
def undo_edits(row: models.Entry) -> None:
    _store_edits(row, {})


def _store_edits(row: models.Entry, edits: dict[str, object]) -> None:
    row.edits = edits
    row.save(update_fields=["edits"])
    index_added([row])
    sync.update_entries(row.user, [row.publication_id])


@transaction.atomic
def mark(row: models.Entry, **marks: bool) -> None:
    """Set `is_read`, `is_starred`, `is_hidden` or `is_confirmed`."""
    for name, value in marks.items():
        setattr(row, name, value)
    row.save(update_fields=marks)
    if marks.keys() - {"is_read"}:  # the others decide whether it is in the folder, and as a paper
        sync.update_entries(row.user, [row.publication_id])
        row.refresh_from_db()


@transaction.atomic
def settle(confirmed: Iterable[models.Entry], dismissed: Iterable[models.Entry]) -> None:
    """Confirm some doubtful items and hide others."""
    for row in sorted(confirmed, key=lambda each: each.id):
        mark(row, is_confirmed=True, is_hidden=False)
    for row in dismissed:
        mark(row, is_hidden=True)


@transaction.atomic
def exclude_page(subscription: models.Subscription, page: str, *, is_excluded: bool = True) -> None:
    """Mark a page of a site as not being a list, or undo that."""
    sync.keep_starred(subscription)
    others = [url for url in subscription.not_lists if not is_among(url, [page])]
    subscription.not_lists = sorted([*others, page] if is_excluded else others)
    subscription.save(update_fields=["not_lists"])
    sync.update_site(subscription)
