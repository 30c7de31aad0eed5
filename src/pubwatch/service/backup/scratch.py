"""Scratch folders. Each is locked while in use, so the next run can tell and delete those of a killed one."""

import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from pubwatch.service.db.leases import LOCKS

#: "backup-k3x_09ab". A user's folder may have such a name too, so the files in it must match as well.
FOLDER_NAME = re.compile(r"(backup|restore|\.pubwatch)-[a-z0-9_]{8}")
LOCK, DRAFT = "scratch.lock", "draft.zip"
FILE_NAME = re.compile(rf"{LOCK}|{DRAFT}|database\.sqlite3(-journal|-wal|-shm)?")


@contextmanager
def scratch_folder(parent: Path, prefix: str, home: Path) -> Iterator[Path]:
    """Yield a private folder in `parent`, after deleting the abandoned ones there."""
    with ExitStack() as stack:
        with FileLock(home / LOCKS / "scratch"):  # otherwise a folder that is not locked yet would look abandoned
            _delete_abandoned(parent)
            folder = Path(
                stack.enter_context(TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True))
            )
            stack.enter_context(FileLock(folder / LOCK))
        yield folder


def _delete_abandoned(parent: Path) -> None:
    for folder in parent.glob("*-*"):
        with suppress(OSError):  # it is in use, or is not this user's folder
            if FOLDER_NAME.fullmatch(folder.name) and all(FILE_NAME.fullmatch(file.name) for file in folder.iterdir()):
                with FileLock(folder / LOCK, blocking=False):
                    pass
                shutil.rmtree(folder)
