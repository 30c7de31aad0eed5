"""The entries of a folder that are merged into others."""

from collections import defaultdict
from typing import NamedTuple
from uuid import UUID

from pubwatch.service import models


class MergedEntry(NamedTuple):
    id: int
    publication: UUID


class Groups:
    """One user's merges, read in one query. An entry may be merged into one that is itself merged."""

    def __init__(self, user_id: int) -> None:
        merged = models.Entry.objects.filter(user=user_id, merged_into__isnull=False)
        rows = list(merged.values_list("id", "publication", "merged_into"))
        self._parents: dict[int, int] = {id_: parent for id_, _, parent in rows}
        self._members: defaultdict[int, list[MergedEntry]] = defaultdict(list)
        for id_, publication, _ in sorted(rows):
            if (root := self.root(id_)) != id_:
                self._members[root].append(MergedEntry(id_, publication))

    def root(self, entry_id: int) -> int:
        """Return the entry that stands for this one. If merges form a cycle, its oldest entry does."""
        path: list[int] = []
        while entry_id in self._parents:
            if entry_id in path:
                return min(path[path.index(entry_id) :])
            path.append(entry_id)
            entry_id = self._parents[entry_id]
        return entry_id

    def members(self, root_id: int) -> list[MergedEntry]:
        """Return the entries that this one stands for."""
        return self._members.get(root_id, [])

    def publications(self, row: models.Entry) -> list[UUID]:
        return [row.publication_id, *(member.publication for member in self.members(row.id))]
