"""The index of a crawl: for each URL, where its capture is."""

import marshal
import re
import zlib
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ada_url import join_url

from pubwatch.errors import InputError
from pubwatch.fetch.urls import page_key
from pubwatch.page.limits import MAX_URL_LENGTH
from pubwatch.warc.pages import normalise_archived_url
from pubwatch.warc.reader import Capture, read_capture_at
from pubwatch.warc.storage import WarcFile

#: What servers let a link leave out: "/index.php", ".html" or a final slash.
OPTIONAL_ENDING = re.compile(r"(/(index|default)\.\w+|\.html?|/)$", re.IGNORECASE)


class IndexEntry(NamedTuple):
    """One capture. It is a redirect, or has the place of its record, or else a copy of it."""

    url: str
    is_page: bool
    redirect: str = ""
    path: str = ""
    offset: int = 0
    #: For a record that cannot be read alone: one in a remote file, or in a file that is compressed as a whole.
    copy: bytes = b""

    def read(self) -> Capture | None:
        """Return the capture, or None if its file has changed or gone."""
        if self.copy:
            return Capture._make(marshal.loads(zlib.decompress(self.copy)))
        try:
            with Path(self.path).open("rb") as file:
                capture = read_capture_at(file, self.offset)
        except OSError:
            return None
        return capture if capture and _parse_url(capture.url) == self.url else None


def index_key(url: str) -> bytes:
    """Return a key that "a", "a/", "a.html" and "a/index.php" share. A folder's key starts those of its files."""
    host, path, query = page_key(url)
    return f"{host}{OPTIONAL_ENDING.sub('', path)}/{query and '?'}{query}".encode(errors="surrogatepass")


def folder_key(url: str) -> bytes:
    """Return the start of the keys of everything in a URL's folder."""
    host, path, _ = page_key(url)
    return f"{host}{path.rpartition('/')[0]}/".encode(errors="surrogatepass")


def build_entry(capture: Capture, file: WarcFile, stream: BinaryIO | None) -> IndexEntry | None:
    """Return the entry for a capture with a valid URL. `stream` is the file, opened again, if it is local."""
    if not (url := _parse_url(capture.url)):
        return None
    if capture.location:
        try:
            target = join_url(url, capture.location).partition("#")[0]
        except ValueError:
            return None
        return IndexEntry(url, False, target) if target.startswith(("http://", "https://")) else None
    if stream and read_capture_at(stream, capture.offset) == capture:
        return IndexEntry(url, capture.is_page, path=file.location, offset=capture.offset)
    return IndexEntry(url, capture.is_page, copy=zlib.compress(marshal.dumps(tuple(capture)), 1))


def _parse_url(recorded: str) -> str | None:
    try:
        return normalise_archived_url(recorded) if len(recorded) <= MAX_URL_LENGTH else None
    except InputError:
        return None
