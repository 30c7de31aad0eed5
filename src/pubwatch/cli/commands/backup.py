"""`pubwatch backup` and `pubwatch restore`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.display import output
from pubwatch.cli.display.output import counted
from pubwatch.service import backup as backups
from pubwatch.settings import Settings

File = Annotated[Path, Parameter(name="FILE", help="The backup, such as pubwatch.zip.")]


def backup(file: File, /) -> None:
    """Save all users, sites, papers and waiting mail in one file. Checks may run meanwhile."""
    backups.save(Settings.from_environment(), file)
    output.note(f"Backed up everything to {file}")


def restore(
    file: File,
    /,
    *,
    replace: Annotated[bool, Parameter(help="Replace the data that is there, after backing it up.")] = False,
) -> None:
    """Bring back all that a backup holds."""
    done = backups.restore(Settings.from_environment(), file, replace=replace)
    held = f"{counted(done.users, 'user')}, {counted(done.sites, 'site')} and {counted(done.publications, 'paper')}"
    output.note(f"Restored {held}, as of {done.made_at.astimezone():%Y-%m-%d %H:%M}.")
    if done.displaced:
        output.note(f"What was there before is kept in {done.displaced}")
