"""The files in a download folder: their names, telling a whole PDF, and writing one without harm to any other."""

import asyncio
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pubwatch.errors import FetchError, InputError
from pubwatch.fetch.media import MARKUP_STARTS, SIGNATURES
from pubwatch.page import document_format

#: The temporary name of a file that is being written.
PARTIAL = ".pubwatch-{}.part"
#: What is percent-encoded in a name. Capitals are, because macOS and Windows ignore case.
UNSAFE = re.compile(r"[^a-z0-9_-]")
HEAD_BYTES = 1024
#: A PDF's end marker must be this near its end. Some servers add padding or a footer.
TAIL_BYTES = 65_536
#: An object after the last end marker shows that the marker ends only an earlier part of the file.
OBJECT = re.compile(rb"obj\b")


def file_name(key: str) -> str:
    return UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), key) + ".pdf"


def prepare_folder(folder: Path) -> None:
    """Create the folder, and remove the partial files of a run that was killed."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.glob(PARTIAL.format("[0-9a-f]" * 32)):
            path.unlink(missing_ok=True)


def is_whole_pdf(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
            file.seek(max(file.seek(0, os.SEEK_END) - TAIL_BYTES, 0))
            _, marker, rest = file.read().rpartition(b"%%EOF")
    except OSError:
        return False
    return document_format(head) == "pdf" and bool(marker) and not OBJECT.search(rest)


class PartialFile:
    """A download under a temporary name, which is removed when the block ends. A disk error raises `InputError`."""

    def __init__(self, url: str, path: Path) -> None:
        self._url, self._path = url, path
        self._temporary = path.with_name(PARTIAL.format(uuid.uuid4().hex))
        self.size = 0

    def __enter__(self) -> Self:
        with _writing(self._path.parent):
            self._file = self._temporary.open("xb")
        return self

    def __exit__(self, *_: object) -> None:
        with _writing(self._path.parent):
            try:
                self._file.close()
            finally:
                self._temporary.unlink(missing_ok=True)

    def write(self, chunk: bytes) -> None:
        """Add a chunk. Raises `FetchError` if the first one does not start a PDF."""
        if not self.size and document_format(chunk) != "pdf":
            raise FetchError(f"{self._url} gave {_describe(chunk[:HEAD_BYTES])}, not a PDF.")
        with _writing(self._path.parent):
            self.size += self._file.write(chunk)

    async def keep(self) -> None:
        """Give the file its name. Raises `FetchError` if it is not whole, or another file has taken the name."""
        with _writing(self._path.parent):
            self._file.flush()
            await asyncio.to_thread(os.fsync, self._file.fileno())
            self._file.close()
            if not is_whole_pdf(self._temporary):
                raise FetchError(f"{self._url} gave {'a PDF that is cut short' if self.size else 'an empty file'}.")
            try:
                self._path.hardlink_to(self._temporary)  # unlike a rename, this never replaces a file
            except OSError:
                if os.path.lexists(self._path):
                    raise FetchError(f"{self._path.name} appeared in the folder meanwhile, and was kept.") from None
                self._temporary.rename(self._path)  # FAT and some network drives have no hard links


def _describe(head: bytes) -> str:
    if document_format(head) == "docx":
        return "a Word or ZIP file"
    other = "a web page" if head.lstrip().startswith(MARKUP_STARTS) else "another kind of file"
    return next((kind for signature, kind in SIGNATURES.items() if head.startswith(signature)), other)


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    """Raise a disk error as `InputError`. The fetcher would take an `OSError` for a network error."""
    try:
        yield
    except OSError as error:
        reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"Full texts cannot be saved in {folder}: {reason}.") from None
