"""What a user corrects. It lies over what the checks find, so it outlasts them, and no other user sees it."""

from collections.abc import Mapping

from django.db import transaction

from pubwatch.service import models
from pubwatch.service.db.codec import to_json
from pubwatch.service.folder import entries, sync


@transaction.atomic
def edit(row: models.Entry, fields: Mapping[str, object]) -> None:
    """Keep those of the fields that differ from what the sites print. The others go on following the sites."""
    row.edits = {}
    [entry] = entries.entries_of([row])
    printed, wanted = to_json(entry.citation), {name: to_json(value) for name, value in fields.items()}
    row.edits = {name: value for name, value in wanted.items() if value != printed[name]}
    if "authors" in row.edits:  # they are now all there
        row.edits |= {"omits_owner": False, "owner": None, "et_al": False}
    row.save(update_fields=["edits"])
    sync.refile(row.user, [row.publication_id])


@transaction.atomic
def mark(row: models.Entry, **marks: bool) -> None:
    """Set `is_read`, `is_starred` or `is_hidden`."""
    for name, value in marks.items():
        setattr(row, name, value)
    row.save(update_fields=marks)
    if row.kept and not row.is_starred:  # only its star kept it in the folder
        sync.refile(row.user, [row.publication_id])


@transaction.atomic
def set_aside(subscription: models.Subscription, page: str, *, is_aside: bool = True) -> None:
    """Mark a page of a site as no list, or take that back."""
    sync.keep_starred(subscription)
    subscription.not_lists = sorted({*subscription.not_lists, page} - (set() if is_aside else {page}))
    subscription.save(update_fields=["not_lists"])
    sync.refile_site(subscription)
