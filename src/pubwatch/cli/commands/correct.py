"""`pubwatch correct`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.commands.account import UserName, acting_for
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Column, plain
from pubwatch.errors import InputError
from pubwatch.service.corrections import added, imports, sheets
from pubwatch.service.corrections.plans import Plan, make_plan
from pubwatch.service.corrections.references import read_reference
from pubwatch.service.display_text import format_authors
from pubwatch.service.folder.lookup import find_entry
from pubwatch.service.models import User
from pubwatch.service.researchers.queries import find_researcher
from pubwatch.settings import Settings

COLUMNS = (Column("Line", right=True), Column("Paper", 1), Column("Column"), Column("Before", 1), Column("After", 1))


def correct(
    file: Annotated[
        str | None,
        Parameter(
            help="The edited CSV of `papers`, also as .xlsx, or - for standard input.", allow_leading_hyphen=True
        ),
    ] = None,
    /,
    *,
    preview: Annotated[bool, Parameter(help="Show what the file would change, and change nothing.")] = False,
    overwrite: Annotated[
        bool, Parameter(help="Let a cell replace what has changed since the export, or may have.")
    ] = False,
    undo: Annotated[bool, Parameter(help="Take back the last file that was applied.")] = False,
    add: Annotated[str | None, Parameter(help="Add a missing paper from its reference or DOI.")] = None,
    researcher: Annotated[str | None, Parameter(help="Credit the added paper to this researcher.")] = None,
    remove: Annotated[str | None, Parameter(help="Remove the added paper that has this key or id.")] = None,
    user: UserName = None,
) -> None:
    """Read back an edited spreadsheet, or add a missing paper.

    Changed cells become corrections, and "yes" in the column hide hides a paper. If any row is bad, nothing changes.
    """
    if file and file.startswith("--"):
        raise InputError(f"There is no option {file}.")
    if sum([file is not None, undo, add is not None, remove is not None]) != 1:
        raise InputError("Give one of a file, --undo, --add and --remove.")
    if (preview or overwrite) and file is None:
        raise InputError("--preview and --overwrite go with a file.")
    if researcher is not None and add is None:
        raise InputError("--researcher goes with --add.")
    settings = Settings.from_environment()
    with acting_for(user, settings) as account:
        if file is not None:
            _read_back(account, file, is_preview=preview, overwrites=overwrite)
        elif add is not None:
            _add(account, add, researcher, settings)
        elif remove is not None:
            _remove(account, remove)
        else:
            _undo(account)


def _read_back(user: User, file: str, *, is_preview: bool, overwrites: bool) -> None:
    name = "Standard input" if file == "-" else Path(file).name
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            sheet = sheets.read_sheet(stream.read(sheets.MAX_BYTES + 1), name)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    if is_preview:
        plan = make_plan(user, sheet, overwrites=overwrites)
    else:
        plan = imports.apply_sheet(user, sheet, name, overwrites=overwrites)
    for problem in plan.problems:
        output.note(f"Line {problem.line}: {problem.sentence}")
    for sentence in plan.notes:
        output.note(sentence)
    if plan.has_conflicts:
        output.note("Export again and repeat those edits, or add --overwrite to take the file's values.")
    if plan.problems:
        bad = output.counted(len({problem.line for problem in plan.problems}), "bad row")
        raise InputError(f"{name} has {bad}, so nothing was changed.")
    _print_changes(plan)
    papers = output.counted(len(plan.changes), "paper")
    if not plan.changes:
        output.note("The file changes nothing.")
    elif is_preview:
        output.note(f"It would change {papers}. Run it without --preview to apply it.")
    else:
        output.note(f"Changed {papers}. `pubwatch correct --undo` takes that back.")


def _print_changes(plan: Plan) -> None:
    rows = (
        (change.line, change.title, cell.column, cell.before, cell.after)
        for change in plan.changes
        for cell in change.cells
    )
    output.print_table(COLUMNS, rows)


def _undo(user: User) -> None:
    if not (stored := imports.find_undoable(user)):
        raise InputError("There is no file to undo.")
    imports.undo(stored)
    output.note(f"Took back the changes of {stored.name} to {output.counted(stored.papers, 'paper')}.")


def _add(user: User, text: str, name: str | None, settings: Settings) -> None:
    researcher = None if name is None else find_researcher(user, plain(name))
    entry, is_new = added.add_paper(user, read_reference(text, settings), researcher)
    citation = entry.citation
    parts = [format_authors(citation), citation.title, citation.venue, citation.year]
    output.say(f"{entry.key}  {'. '.join(str(part).rstrip('.') for part in parts if part)}.")
    credit = f" It is credited to {', '.join(entry.researchers)}." if entry.researchers else ""
    output.note(("Added." if is_new else "Your folder has this paper already.") + credit)


def _remove(user: User, id_or_key: str) -> None:
    if not (row := find_entry(user, id_or_key)):
        raise InputError(f"Your folder has no paper {id_or_key!r}.")
    added.remove_paper(row)
    output.note("Removed.")
