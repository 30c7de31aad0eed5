"""Find the papers to harvest. Each entry that has ever been shown as a paper is an item.

An entry is never deleted and keeps its `shown_id` through merges and splits, so an identifier always finds its item.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from pubwatch.service import models
from pubwatch.web.oai import sets

PAGE_SIZE = 500
IDENTIFIER = re.compile(r"urn:uuid:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
HEADER_FIELDS = ("publication", "shown_as", "changed_at", "is_present", "is_hidden", "is_doubtful", "is_added")


class Position(NamedTuple):
    """A place in the order of harvesting. An item that changes moves to the end, so no harvest skips one."""

    changed_at: datetime
    entry_id: int


class Selection(NamedTuple):
    """The items that a harvest has yet to get."""

    after: Position
    until: datetime
    set_spec: str | None


@dataclass(frozen=True, slots=True)
class Item:
    identifier: str
    position: Position
    is_deleted: bool
    set_specs: frozenset[str]
    has_sites: bool


def find_item(user: models.User, identifier: str) -> Item | None:
    if not IDENTIFIER.fullmatch(identifier):
        return None
    id_, rows = UUID(identifier), _rows(user)
    found = rows.filter(shown_as=id_)[:1] or rows.filter(publication=id_, shown_as=None)[:1]
    return next(iter(_load(list(found))), None)


def earliest_datestamp(user: models.User) -> datetime:
    """Return a lower bound of all datestamps, past and future."""
    first = user.entries.order_by("changed_at").values_list("changed_at", flat=True).first()
    return min(first or user.date_joined, user.date_joined)


def list_page(user: models.User, selection: Selection) -> tuple[list[Item], Selection | None]:
    """Return the first page of the selection, and what remains of it, if anything does."""
    found = list(islice(_iter_items(user, selection), PAGE_SIZE + 1))
    page = found[:PAGE_SIZE]
    return page, selection._replace(after=page[-1].position) if len(found) > PAGE_SIZE else None


def _iter_items(user: models.User, selection: Selection) -> Iterator[Item]:
    after, until, spec = selection
    while batch := _load(_next_rows(user, after, until)):
        for item in batch:
            if spec is None or spec in item.set_specs:
                yield item
            elif item.is_deleted and not item.has_sites:
                # Its sets went with its sites. Any set may have held it, and harvesters ignore an unknown deletion.
                yield replace(item, set_specs=item.set_specs | {spec})
        after = batch[-1].position


def _next_rows(user: models.User, after: Position, until: datetime) -> list[models.Entry]:
    """Return the next batch. With one query, SQLite would reread all rows that share the position's time."""
    rows, size = _rows(user).order_by("changed_at", "id"), PAGE_SIZE + 1
    tied = list(rows.filter(changed_at=after.changed_at, id__gt=after.entry_id)[:size])
    return [*tied, *rows.filter(changed_at__gt=after.changed_at, changed_at__lte=until)[: size - len(tied)]]


def _rows(user: models.User) -> QuerySet[models.Entry]:
    return models.Entry.objects.filter(user=user, was_shown=True).only(*HEADER_FIELDS)


def _load(rows: Sequence[models.Entry]) -> list[Item]:
    by_sites = sets.load_by_sites([row.id for row in rows])
    by_researchers = sets.load_by_researchers([row.id for row in rows if row.is_added])
    return [
        Item(
            identifier=row.shown_id.urn,
            position=Position(row.changed_at, row.id),
            is_deleted=not row.is_present or row.is_hidden or row.is_doubtful,
            set_specs=frozenset((*by_sites.get(row.id, ()), *by_researchers.get(row.id, ()))),
            has_sites=row.id in by_sites,
        )
        for row in rows
    ]
