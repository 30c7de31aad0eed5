"""Find a user's entry by any id or key that its paper has ever had."""

import re
from uuid import UUID

from django.db.models import Q

from pubwatch.service import models
from pubwatch.service.folder.groups import Groups

#: An id, or a key such as "li2021tides-k3x9ab".
ID_OR_KEY = re.compile(r"[\w-]{1,100}", re.ASCII)


def find_entry(user: models.User, id_or_key: UUID | str) -> models.Entry | None:
    """Return the entry that now stands for the paper, also one that was set aside. None if the user has none."""
    publication = _find_publication(str(id_or_key))
    while publication:
        row = user.entries.filter(shown_as=publication).first() or user.entries.filter(publication=publication).first()
        if row:
            if row.merged_into_id:
                row = user.entries.get(id=Groups(user.id).root(row.id))
            if row.is_present or row.kept:
                return row
        publication = publication.merged_into
    return None


def _find_publication(id_or_key: str) -> models.Publication | None:
    if not ID_OR_KEY.fullmatch(id_or_key):
        return None
    try:
        condition = Q(id=UUID(id_or_key))
    except ValueError:
        condition = Q(key=id_or_key)
    return models.Publication.objects.filter(condition).first()
