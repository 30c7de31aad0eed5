"""`pubwatch review`."""

from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.commands import options
from pubwatch.cli.commands.account import UserName, acting_for
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Cell, Column, Detailed
from pubwatch.errors import InputError
from pubwatch.service.folder import corrections, entries
from pubwatch.service.folder.lookup import find_entry
from pubwatch.service.models import Entry, User
from pubwatch.settings import Settings

COLUMNS = (Column("Key"), Column("Doubtful item", 1))


def review(
    *,
    confirm: Annotated[
        tuple[str, ...],
        Parameter(help="The key or id of an item that is a paper; may be repeated.", show_default=False),
    ] = (),
    dismiss: Annotated[
        tuple[str, ...], Parameter(help="The key or id of an item to hide; may be repeated.", show_default=False)
    ] = (),
    user: UserName = None,
    format: options.Format = "table",
) -> None:
    """List the doubtful items, which may be no papers, or confirm or dismiss some of them."""
    with acting_for(user, Settings.from_environment()) as account:
        if confirm or dismiss:
            _settle({_find(account, each) for each in confirm}, {_find(account, each) for each in dismiss})
        else:
            _print_waiting(account, format)


def _find(user: User, id_or_key: str) -> Entry:
    if not (row := find_entry(user, id_or_key)):
        raise InputError(f"No item has the key or id {id_or_key!r}: `pubwatch review` lists those that wait.")
    return row


def _settle(confirmed: set[Entry], dismissed: set[Entry]) -> None:
    if confirmed & dismissed:
        raise InputError("An item cannot be both confirmed and dismissed.")
    corrections.settle(confirmed, dismissed)
    for verb, rows in (("Confirmed", confirmed), ("Dismissed", dismissed)):
        if rows:
            output.note(f"{verb} {output.counted(len(rows), 'item')}.")


def _print_waiting(user: User, format: options.Format) -> None:
    waiting = list(entries.iter_entries(entries.select(user, "doubtful")))
    if not waiting:
        output.note("No doubtful item waits.")
    elif format == "jsonl":
        output.print_records(entry.json for entry in waiting)
    else:
        output.print_table(COLUMNS, map(_row, waiting))
        output.note("Settle each with `pubwatch review --confirm KEY` or `--dismiss KEY`.")


def _row(entry: entries.FolderEntry) -> list[Cell]:
    citation = entry.citation
    return [entry.key, Detailed(citation.text or citation.title or "", [citation.source or ""])]
