"""When an entry last changed in a way that an export or a harvester would show."""

import hashlib
from collections.abc import Sequence
from dataclasses import fields

from django.utils import timezone

from pubwatch.citations import Citation
from pubwatch.service import models
from pubwatch.service.folder.versions import Version
from pubwatch.service.researchers.queries import load_tags

#: These say where and how a page prints a paper. They change when a list is renumbered or moved.
PLACEMENT = ("text", "section", "confidence", "source", "completed_from")
DESCRIPTION = tuple(field.name for field in fields(Citation) if field.name not in PLACEMENT)


def update(
    row: models.Entry,
    citation: Citation | None = None,
    seen: Sequence[Version] = (),
    researchers: Sequence[models.Researcher] = (),
) -> None:
    """Set `changed_at` if the entry differs from when it was last synced. One that is not present has no citation."""
    state: object = "absent"
    if citation:
        # Empty fields are left out, so that a field which a later version adds changes no entry.
        described = [(name, value) for name in DESCRIPTION if (value := getattr(citation, name))]
        tags = {tag for each in seen for tag in each.subscription.tags}
        if row.is_added:
            tags = tags.union(*load_tags([each.id for each in researchers]).values())
        state = described, sorted(each.name for each in researchers), sorted(tags), row.is_hidden, row.is_doubtful
    digest = hashlib.blake2b(ascii(state).encode(), digest_size=8).hexdigest()
    if digest != row.digest:
        row.digest, row.changed_at = digest, timezone.now()
    row.was_shown |= row.is_present and not (row.is_hidden or row.is_doubtful)
