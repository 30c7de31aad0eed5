"""Work out what an edited spreadsheet would change in a folder. Nothing here writes."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pubwatch.citations.names import split_names
from pubwatch.errors import InputError
from pubwatch.formats.records import Record
from pubwatch.formats.spreadsheet import HASH_COLUMN, LINK_COLUMNS, as_cells, hash_cell, unescape_cell
from pubwatch.service import models
from pubwatch.service.corrections import conversions
from pubwatch.service.corrections.cells import parse_cell
from pubwatch.service.corrections.lookup import find_entries
from pubwatch.service.corrections.sheets import HIDE, Problem, Row, Sheet
from pubwatch.service.db.bulk import batched
from pubwatch.service.folder import corrections, entries
from pubwatch.service.researchers.queries import list_researchers
from pubwatch.text.search import fold

RESEARCHERS = "researchers"
MAX_SHOWN_LENGTH = 300


@dataclass(frozen=True, slots=True)
class CellChange:
    column: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Change:
    """What one row does to its paper."""

    line: int
    id: str
    title: str
    cells: list[CellChange]
    old_edits: dict[str, Any]
    new_edits: dict[str, Any]
    hides: bool
    #: Each researcher's id, with the decision before and after: claimed, rejected, or None.
    decisions: list[tuple[int, bool | None, bool]]


@dataclass(slots=True)
class Plan:
    changes: list[Change] = field(default_factory=list)
    #: If there are any, nothing may be applied.
    problems: list[Problem] = field(default_factory=list)
    #: Sentences about the whole file.
    notes: list[str] = field(default_factory=list)
    #: Some problems are cells that overwriting would take as they are.
    has_conflicts: bool = False


def make_plan(user: models.User, sheet: Sheet, *, overwrites: bool = False) -> Plan:
    """With `overwrites`, a cell also replaces a value that has changed since the export, or may have."""
    planner = _Planner(user, sheet, overwrites)
    for rows in batched(sheet.rows):
        found = find_entries(user, {row.paper for row in rows})
        loaded = {entry.row.id: entry for entry in entries.load(list(found.values()))}
        for row in rows:
            planner.add(row, loaded[found[row.paper].id] if row.paper in found else None)
    plan = planner.plan
    plan.problems.sort(key=lambda problem: problem.line)
    if any(conversions.LOST_LETTERS in problem.sentence for problem in plan.problems):
        plan.notes.append('Save the file as "CSV UTF-8" or as .xlsx. If letters are gone from it, export it again.')
    if plan.has_conflicts and sheet.rows[0].exported is None:
        plan.notes.append(f"The file has no column {HASH_COLUMN}, so your edits cannot be told from a site's changes.")
    return plan


class _Planner:
    def __init__(self, user: models.User, sheet: Sheet, overwrites: bool) -> None:
        self.plan = Plan(problems=list(sheet.problems), notes=list(sheet.notes))
        self._overwrites, self._is_ascii = overwrites, sheet.is_ascii
        self._changes: dict[str, Change] = {}
        self._researchers: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for each in list_researchers(user):
            inverted = (name.inverted for name in split_names([each.name]))
            for name in filter(None, [*each.names, *inverted, each.orcid, f"#{each.id}"]):
                self._researchers[fold(name)][each.id] = each.name

    def add(self, row: Row, entry: entries.FolderEntry | None) -> None:
        if not entry:
            self._refuse(row, f"Your folder has no paper {row.paper[:60]!r}. Remove the row.")
        elif row.exported and row.paper == entry.key and row.exported["id"] != hash_cell(str(entry.id)):
            self._refuse(row, f"Its {HASH_COLUMN} is another row's. Sort and move whole rows only.")
        elif change := self._plan_row(row, entry):
            if (first := self._changes.setdefault(change.id, change)) is change:
                self.plan.changes.append(change)
            elif replace(change, line=first.line) != first:
                self._refuse(row, f"Line {first.line} changes the same paper. Put the changes in one row.")

    def _refuse(self, row: Row, sentence: str) -> None:
        self.plan.problems.append(Problem(row.line, sentence))

    def _plan_row(self, row: Row, entry: entries.FolderEntry) -> Change | None:
        now = as_cells(entry.record)
        citation, by_column, credited = entry.citation, {}, None
        for column, cell in row.cells.items():
            try:
                if (text := self._read_edit(column, cell, now[column])) is None:
                    continue
                if column == RESEARCHERS:
                    credited = self._find_researchers(text, entry)
                else:
                    by_column[column] = parse_cell(column, text, citation)
                    citation = replace(citation, **by_column[column])  # type: ignore[arg-type]
            except InputError as error:
                self._refuse(row, f"{column}: {error}")
        after = as_cells(Record(citation)) if by_column else now
        columns = [column for column in by_column if after[column] != now[column]]
        fields = {name: getattr(citation, name) for column in columns for name in by_column[column]}
        edits = corrections.combine_edits(entry, fields) if fields else entry.row.edits
        cells = [_describe(column, now[column], after[column]) for column in columns if edits != entry.row.edits]
        if decisions := [] if credited is None else _decide(entry, credited):
            cells.append(_describe(RESEARCHERS, now[RESEARCHERS], "; ".join(sorted((credited or {}).values()))))
        for each in cells:
            self._check_conflict(row, entry, each, now[each.column])
        if hides := row.hides and not entry.row.is_hidden:
            cells.append(CellChange(HIDE, "", "yes"))
        title = _shorten(entry.citation.title or entry.citation.text)
        change = Change(row.line, str(entry.id), title, cells, entry.row.edits, edits, hides, decisions)
        return change if cells else None

    def _read_edit(self, column: str, cell: str, now: str) -> str | None:
        """Return the cell's text, or None if it says what the folder does."""
        text = conversions.read_cell(column, cell)
        if conversions.is_untouched(column, cell, hash_cell(now)) or conversions.is_conversion(text, now):
            return None
        if damage := conversions.find_damage(column, text, now, is_ascii_file=self._is_ascii):
            raise InputError(damage)
        return text

    def _check_conflict(self, row: Row, entry: entries.FolderEntry, change: CellChange, now: str) -> None:
        """A cell may replace the value that was exported, or the user's own correction of it."""
        column = change.column
        is_own = ("links" if column in LINK_COLUMNS else column) in entry.row.edits
        if self._overwrites or (row.exported and (is_own or row.exported[column] == hash_cell(now))):
            return
        self.plan.has_conflicts = True
        if row.exported:
            self._refuse(row, f"{column}: You wrote {change.after!r}, but it has since changed to {change.before!r}.")
        else:
            self._refuse(row, f"{column}: The file has {change.after!r}, and the folder has {change.before!r}.")

    def _find_researchers(self, text: str, entry: entries.FolderEntry) -> dict[int, str]:
        """Return the names by id. Of several namesakes, those who are credited already are meant."""
        found: dict[int, str] = {}
        credited = _list_credited(entry)
        for name in filter(None, map(str.strip, text.split(";"))):
            if not (named := self._researchers.get(fold(name))):
                raise InputError(f"No researcher is named {name[:60]!r}. Part names with semicolons.")
            kept = {id_: named[id_] for id_ in named.keys() & credited}
            if len(named) > 1 and not kept:
                raise InputError(f"Several researchers are named {name!r}. Write the number, as in #{min(named)}.")
            found |= kept or named
        return found


def _list_credited(entry: entries.FolderEntry) -> set[int]:
    return {each.researcher_id for each in entry.credits if each.state == models.Credit.State.CREDITED}


def _decide(entry: entries.FolderEntry, wanted: Mapping[int, str]) -> list[tuple[int, bool | None, bool]]:
    if not (changed := _list_credited(entry) ^ wanted.keys()):
        return []
    before = dict(entry.row.credits.values_list("researcher", "is_claimed"))
    return [(id_, before.get(id_), id_ in wanted) for id_ in sorted(changed)]


def _describe(column: str, before: str, after: str) -> CellChange:
    return CellChange(column, _shorten(unescape_cell(before)), _shorten(unescape_cell(after)))


def _shorten(text: str) -> str:
    return text if len(text) <= MAX_SHOWN_LENGTH else f"{text[:MAX_SHOWN_LENGTH]}…"
