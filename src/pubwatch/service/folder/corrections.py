"""A user's edits and marks. They are stored apart from check results, so they survive checks and stay private."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from pubwatch.service import models
from pubwatch.service.db.codec import to_json
from pubwatch.service.folder import entries, sync


@transaction.atomic
def edit(row: models.Entry, fields: Mapping[str, object]) -> None:
    """Store the fields that differ from the sites' citation. The other fields keep following the sites."""
    row.edits = {}
    [entry] = entries.load([row])
    printed, wanted = to_json(entry.citation), {name: to_json(value) for name, value in fields.items()}
    row.edits = {name: value for name, value in wanted.items() if value != printed[name]}
    if "authors" in row.edits:  # the user's author list is complete
        row.edits |= {"omits_owner": False, "owner": None, "et_al": False}
    row.save(update_fields=["edits"])
    sync.update_entries(row.user, [row.publication_id])


@transaction.atomic
def mark(row: models.Entry, **marks: bool) -> None:
    """Set `is_read`, `is_starred`, `is_hidden` or `is_confirmed`."""
    for name, value in marks.items():
        setattr(row, name, value)
    row.save(update_fields=marks)
    if marks.keys() & {"is_starred", "is_confirmed"}:  # they decide whether it is in the folder, and as a paper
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
    subscription.not_lists = sorted({*subscription.not_lists, page} - (set() if is_excluded else {page}))
    subscription.save(update_fields=["not_lists"])
    sync.update_site(subscription)
