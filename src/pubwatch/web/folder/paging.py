"""Choose the page of a view to show."""

from dataclasses import dataclass
from math import ceil

from django.db.models import Q
from django.http import QueryDict

from pubwatch.service.folder import entries
from pubwatch.web.folder.view import FolderView

PAGE_SIZE = 50
#: Marks take papers out of these tabs while a page is open, which shifts the numbered pages.
SHRINKING_TABS = ("unread", "starred")


@dataclass(frozen=True, slots=True)
class FolderPage:
    ids: list[int]
    #: The number of papers on earlier pages, and on all pages.
    start: int
    count: int
    #: Whether its neighbours are addressed by its first and last paper, and not by number.
    has_cursors: bool

    @property
    def number(self) -> int:
        return ceil(self.start / PAGE_SIZE) + 1

    @property
    def last_number(self) -> int:
        return self.number + ceil((self.count - self.start - len(self.ids)) / PAGE_SIZE)

    @property
    def before(self) -> int | None:
        return self.ids[0] if self.has_cursors else None

    @property
    def after(self) -> int | None:
        return self.ids[-1] if self.has_cursors else None


def get_page(view: FolderView, query: QueryDict) -> FolderPage:
    """Return the page `after` or `before` an entry, or else the numbered `page`. Past the end, return the last."""
    rows, start = view.rows(), max(_number(query, "page") - 1, 0) * PAGE_SIZE
    after, before = _number(query, "after"), _number(query, "before")
    if (after or before) and (cursor := view.user.entries.filter(id=after or before).first()):
        ties = Q(id__lte=after) if after else Q(id__lt=before)
        earlier = rows.filter(Q(rank__gt=cursor.rank) | (Q(rank=cursor.rank) & ties)).count()
        start = earlier if after else max(earlier - PAGE_SIZE, 0)
    ids, count = entries.slice_and_count(rows, start, PAGE_SIZE)
    if count and not ids:
        start = (count - 1) // PAGE_SIZE * PAGE_SIZE
        ids = entries.slice_ids(rows, start, PAGE_SIZE, count)
    return FolderPage(ids, start if count else 0, count, view.shown in SHRINKING_TABS)


def _number(query: QueryDict, name: str) -> int:
    text = query.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 16 else 0
