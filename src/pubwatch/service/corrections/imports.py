"""Preview an edited spreadsheet, apply it, and undo it. Each is one transaction."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from pubwatch.codec import from_json, to_json
from pubwatch.errors import InputError
from pubwatch.formats.records import one_line
from pubwatch.service import models
from pubwatch.service.corrections.lookup import find_entries
from pubwatch.service.corrections.matching import index_added
from pubwatch.service.corrections.plans import Change, Plan, make_plan
from pubwatch.service.corrections.sheets import Sheet
from pubwatch.service.db.bulk import batched
from pubwatch.service.folder import sync
from pubwatch.service.folder.corrections import BYLINE
from pubwatch.service.researchers import credits

#: How many applied files are remembered for each user, and so can be undone.
MAX_KEPT = 50
MAX_NAME_LENGTH = 200


def store_preview(user: models.User, sheet: Sheet, name: str, *, overwrites: bool = False) -> models.SheetImport:
    """Store a file's plan, in place of the user's last preview."""
    plan = make_plan(user, sheet, overwrites=overwrites)
    with transaction.atomic():
        user.sheet_imports.filter(applied_at=None).delete()
        return user.sheet_imports.create(
            name=one_line(name)[:MAX_NAME_LENGTH],
            sheet=to_json(sheet),
            overwrites=overwrites,
            plan=to_json(plan),
            papers=len(plan.changes),
        )


@transaction.atomic
def apply_preview(stored: models.SheetImport) -> bool:
    """Apply what the preview showed. If the folder has changed under it, update the preview and return False."""
    stored.refresh_from_db()
    if stored.applied_at:
        return True
    plan = make_plan(stored.user, from_json(Sheet, stored.sheet), overwrites=stored.overwrites)
    if plan.problems or not plan.changes or to_json(plan) != stored.plan:
        stored.plan, stored.papers = to_json(plan), len(plan.changes)
        stored.save()
        return False
    _apply(stored, plan)
    return True


@transaction.atomic
def apply_sheet(user: models.User, sheet: Sheet, name: str, *, overwrites: bool = False) -> Plan:
    """Apply all changes, or none if the plan that is returned has problems."""
    plan = make_plan(user, sheet, overwrites=overwrites)
    if plan.changes and not plan.problems:
        _apply(models.SheetImport(user=user, name=one_line(name)[:MAX_NAME_LENGTH]), plan)
    return plan


def _apply(stored: models.SheetImport, plan: Plan) -> None:
    _update(stored.user, plan.changes, _redo)
    stored.sheet, stored.plan, stored.papers, stored.applied_at = None, to_json(plan), len(plan.changes), timezone.now()
    stored.save()
    applied = stored.user.sheet_imports.exclude(applied_at=None).order_by("-applied_at")
    applied.filter(id__in=list(applied.values_list("id", flat=True)[MAX_KEPT:])).delete()


def find_undoable(user: models.User) -> models.SheetImport | None:
    """Return the file that was applied last and is not undone. Files are undone in reverse order."""
    applied = user.sheet_imports.filter(applied_at__isnull=False, undone_at=None)
    return applied.defer("plan").order_by("applied_at", "id").last()


@transaction.atomic
def undo(stored: models.SheetImport) -> None:
    """Take back a file's changes, except those that the user has changed again since."""
    if stored != find_undoable(stored.user):
        raise InputError("Only the file that was applied last can be undone.")
    _update(stored.user, from_json(Plan, stored.plan).changes, _undo)
    stored.undone_at = timezone.now()
    stored.save(update_fields=["undone_at"])


Decisions = Iterable[tuple[int, bool | None]]


def _update(user: models.User, changes: Sequence[Change], step: Callable[[models.Entry, Change], Decisions]) -> None:
    researchers = user.researchers.in_bulk()
    for batch in batched(changes):
        found = find_entries(user, {change.id for change in batch})
        steps = [(row, step(row, change)) for change in batch if (row := found.get(change.id))]
        rows = list(dict.fromkeys(found.values()))
        models.Entry.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=("id",), update_fields=("edits", "is_hidden")
        )
        index_added(rows)
        sync.update_entries(user, [row.publication_id for row in rows])
        by_decision = defaultdict(set)
        for row, decisions in steps:
            for decision in decisions:
                by_decision[decision].add(row)
        for (id_, is_claimed), decided in by_decision.items():
            if id_ in researchers:
                credits.decide_all(list(decided), researchers[id_], is_claimed)


def _redo(row: models.Entry, change: Change) -> Decisions:
    row.edits, row.is_hidden = change.new_edits, row.is_hidden or change.hides
    return [(id_, after) for id_, _, after in change.decisions]


def _undo(row: models.Entry, change: Change) -> Decisions:
    edited = change.old_edits.keys() | change.new_edits.keys()
    for names in (BYLINE, *([name] for name in edited - set(BYLINE))):
        if _pick(row.edits, names) == _pick(change.new_edits, names):
            others = {name: value for name, value in row.edits.items() if name not in names}
            row.edits = others | _pick(change.old_edits, names)
    row.is_hidden = row.is_hidden and not change.hides
    now = dict(row.credits.values_list("researcher", "is_claimed")) if change.decisions else {}
    return [(id_, before) for id_, before, after in change.decisions if now.get(id_) == after]


def _pick(edits: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: edits[name] for name in names if name in edits}
