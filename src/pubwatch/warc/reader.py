"""Read the web pages in a WARC file. Damage is reported, and the undamaged records are used."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType
from w3lib.encoding import html_to_unicode

from pubwatch.errors import FetchError, InputError
from pubwatch.fetch.media import GZIP, HEAD_BYTES, PAGE_TYPES, check_content
from pubwatch.page import limits
from pubwatch.page.html.nesting import check_nesting
from pubwatch.warc.batches import batched
from pubwatch.warc.pages import RawPage, normalise_archived_url
from pubwatch.warc.payloads import unpack
from pubwatch.warc.storage import WarcFile, find_files, open_file

MessageCallback = Callable[[str], None]

WARC = b"WARC/"
GZIP_MEMBER = GZIP + b"\x08"
REDIRECTS = frozenset({301, 302, 303, 307, 308})
#: Types of file in which no scan finds a list.
UNREAD_TYPES = ("image/", "audio/", "video/", "font/", "text/css", "application/postscript")
MAX_HEADER_BYTES = 1 << 20
SEARCH_BYTES = 1 << 16
#: Enough of a gzip member to decompress its first word.
MEMBER_HEAD_BYTES = 2048


class Capture(NamedTuple):
    """A response as the server sent it."""

    url: str
    content_type: str | None
    #: The body's encodings, in the order in which they were applied: ("gzip", "chunked").
    codings: tuple[str, ...]
    size: int
    #: Empty if the size is past the limit.
    body: bytes
    #: The Location header of a redirect.
    location: str = ""
    #: Where its record starts, if records are compressed one by one or not at all.
    offset: int = 0

    @property
    def media_type(self) -> str:
        return _media_type(self.content_type)

    @property
    def is_page(self) -> bool:
        return not self.location and (not self.media_type or self.media_type in PAGE_TYPES)


class Shard(NamedTuple):
    """A subset of a file's pages, chosen by URL so that all captures of a page stay together and in order."""

    number: int
    total: int

    def has(self, capture: Capture) -> bool:
        return zlib.crc32(capture.url.encode(errors="surrogatepass")) % self.total == self.number


WHOLE_FILE = Shard(0, 1)


def read_raw_pages(
    file: WarcFile, on_error: MessageCallback, on_skip: MessageCallback, shard: Shard = WHOLE_FILE
) -> Iterator[RawPage]:
    """Yield each HTML page. Raises `InputError` if no part of the file can be read.

    `on_error` is called once if the file is damaged, and `on_skip` for each skipped page.
    """
    return decode_pages(file, filter(shard.has, read_captures(file, on_error)), on_skip)


def decode_pages(file: WarcFile, captures: Iterable[Capture], on_skip: MessageCallback) -> Iterator[RawPage]:
    for capture in captures:
        try:
            yield _decode_page(capture)
        except FetchError:  # a PDF or an image that was sent as HTML
            continue
        except InputError as error:
            on_skip(skip_message(file.name, error))


def read_pages(path: str, on_error: MessageCallback, on_skip: MessageCallback | None = None) -> Iterator[RawPage]:
    """Yield each page that is within the limits of the parser. `on_skip` defaults to `on_error`."""
    on_skip = on_skip or on_error
    for file in find_files(path):
        for page in read_raw_pages(file, on_error, on_skip):
            try:
                check_nesting(page.url, page.html)
            except limits.LimitError as error:
                on_skip(skip_message(file.name, error))
            else:
                yield page


def skip_message(path: str, error: InputError) -> str:
    return f"A page of {path} is skipped: {error}"


def _decode_page(capture: Capture) -> RawPage:
    limits.check_count(f"{capture.url[:60]}…", len(capture.url), limits.MAX_URL_LENGTH, "characters in its address")
    url = normalise_archived_url(capture.url)
    body = read_body(url, capture)
    if body.startswith(GZIP) and capture.media_type:  # the crawler dropped the header that says so
        body = unpack(url, body, ["gzip"])
    check_content(url, body[:HEAD_BYTES], any_type=False)
    return RawPage(capture.url, url, html_to_unicode(capture.content_type, body)[1])


def read_body(url: str, capture: Capture) -> bytes:
    """Return the unpacked body. Raises `InputError`."""
    limits.check_size(url, capture.size)
    return unpack(url, capture.body, capture.codings)


def read_capture_at(stream: BinaryIO, offset: int) -> Capture | None:
    """Return the capture whose record starts at this offset, if one does."""
    with suppress(OSError, EOFError, zlib.error):
        stream.seek(offset)
        for record in ArchiveIterator(stream, parse_http=False):
            capture = _parse_record(record, any_type=True)
            return capture and capture._replace(offset=offset)
    return None


def read_captures(file: WarcFile, on_error: MessageCallback, *, any_type: bool = False) -> Iterator[Capture]:
    """Yield the captures of pages. `any_type` adds redirects, and the other files that a scan may read."""
    path = file.name
    try:
        with open_file(file) as stream:
            reader = _RecordReader(stream, any_type=any_type)
            for batch in batched(reader.captures(), lambda capture: len(capture.body)):
                yield from batch
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None
    if not reader.records:
        raise InputError(f"{path} is no WARC file, or is damaged from its start.")
    if reader.is_damaged:
        on_error(f"{path} is truncated or corrupt; the {reader.records:,} records that could be read are used.")


class _RecordReader:
    """One pass over a file. FastWARC stops at the first damage, often silently, so this detects that and resumes."""

    def __init__(self, file: BinaryIO, *, any_type: bool) -> None:
        self.records, self.is_damaged, self._any_type = 0, False, any_type
        self._file, self._head = file, file.read(len(WARC))
        #: The offset of the last record, if records are compressed one by one or not at all.
        self._last = 0

    def captures(self) -> Iterator[Capture]:
        start: int | None = 0
        while start is not None:
            try:
                yield from self._read_from(start)
                self._check_end(start)
                return
            except (OSError, EOFError, zlib.error):
                self.is_damaged = True
                start = self._find_next_record(max(start, self._last) + 1)

    def _read_from(self, start: int) -> Iterator[Capture]:
        self._file.seek(start)
        for record in ArchiveIterator(self._file, parse_http=False):
            self._last = record.stream_pos
            capture = _parse_record(record, any_type=self._any_type)
            left = record.content_length - len(capture.body if capture else b"")
            if not record.headers.get("Content-Length") or (left and record.consume() < left):
                raise EOFError
            self.records += 1
            if capture:
                yield capture

    def _check_end(self, start: int) -> None:
        """Raise if the last gzip member is truncated. Python's gzip notices that, and FastWARC does not."""
        if self._head.startswith(GZIP):
            self._file.seek(self._last if self._is_start(self._last) else start)
            with gzip.open(self._file) as rest:
                while rest.read(SEARCH_BYTES):
                    pass

    def _find_next_record(self, offset: int) -> int | None:
        if not self._head.startswith((GZIP, WARC)):
            return None
        mark = re.compile(re.escape(GZIP_MEMBER) if self._head.startswith(GZIP) else rb"WARC/1\.\d\r\n")
        while block := self._read_bytes(offset, SEARCH_BYTES + len(b"WARC/1.0\r\n")):
            for found in mark.finditer(block):
                if self._head == WARC or self._is_start(offset + found.start()):
                    return offset + found.start()
            offset += SEARCH_BYTES
        return None

    def _is_start(self, offset: int) -> bool:
        """Whether a gzip member that begins with a WARC record starts at this offset."""
        try:
            return (
                zlib.decompressobj(wbits=31).decompress(self._read_bytes(offset, MEMBER_HEAD_BYTES), len(WARC)) == WARC
            )
        except zlib.error:
            return False

    def _read_bytes(self, offset: int, count: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(count)


def _parse_record(record: WarcRecord, *, any_type: bool) -> Capture | None:
    kind, headers, codings, location = record.record_type, record.headers, "", ""
    if kind == WarcRecordType.response and record.is_http:
        # Decode the body later: an error here would stop the reading of the whole file.
        record.parse_http(auto_decode="none", max_header_len=MAX_HEADER_BYTES, quirks_mode=True)
        headers = record.http_headers
        if any_type and headers.status_code in REDIRECTS:
            location = headers.get("Location") or ""
        if headers.status_code not in (200, 203) and not location:
            return None
        codings = f"{headers.get('Content-Encoding', '')} {headers.get('Transfer-Encoding', '')}"
    elif kind != WarcRecordType.resource:
        return None
    url, content_type = record.headers.get("WARC-Target-URI"), headers.get("Content-Type")
    media_type = _media_type(content_type)
    is_wanted = not media_type.startswith(UNREAD_TYPES) if any_type else not media_type or media_type in PAGE_TYPES
    if not url or not is_wanted:
        return None
    size = record.content_length
    body = record.reader.read() if size <= limits.MAX_PAGE_BYTES else b""
    url = url[1:-1] if url.startswith("<") and url.endswith(">") else url
    return Capture(
        url, content_type, tuple(codings.lower().replace(",", " ").split()), size, body, location, record.stream_pos
    )


def _media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()
