"""The key that signs sessions and links. It is made on first use, and kept in the data folder."""

from pathlib import Path
from secrets import token_urlsafe
from tempfile import NamedTemporaryFile

from filelock import FileLock

from pubwatch.errors import StorageError

FILE_NAME = "secret-key"
MIN_LENGTH = 50


def load(home: Path) -> str:
    file = home / FILE_NAME
    try:
        with FileLock(file.with_suffix(".lock")):  # two first runs must end up with one key
            if not file.exists():
                _create(file)
        key = file.read_text("ascii", "replace").strip()
    except OSError as error:
        raise StorageError(f"The secret key {file} cannot be used: {error.strerror}.") from error
    if len(key) < MIN_LENGTH:
        raise StorageError(f"The secret key {file} is damaged: delete it, and everyone logs in again.")
    return key


def _create(file: Path) -> None:
    with NamedTemporaryFile(
        "w", dir=file.parent, prefix=f"{FILE_NAME}-", delete=False
    ) as draft:  # only its owner can read it
        draft.write(token_urlsafe(MIN_LENGTH))
    Path(draft.name).replace(file)
