"""The web pages in a WARC file. What is damaged is named, and the rest is used."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from typing import BinaryIO, NamedTuple

from fastwarc.stream_io import BrotliReader, ChunkedReader, GzipReader, WarcReader, ZstdReader
from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType
from w3lib.encoding import html_to_unicode

from pubwatch.errors import FetchError, InputError
from pubwatch.fetch.media import GZIP, HEAD_BYTES, PAGE_TYPES, check_content
from pubwatch.page import Page, limits
from pubwatch.warc.batches import bundled
from pubwatch.warc.pages import Markup, web_url
from pubwatch.warc.storage import File, files_at, opened

Tell = Callable[[str], None]

WARC = b"WARC/"
GZIP_MEMBER = GZIP + b"\x08"
#: The size of a first chunk: "1f40\r\n". Some crawlers join the chunks, and keep the header that announces them.
CHUNK_START = re.compile(rb"[0-9a-fA-F]{1,16}[ \t]*(;[^\n]*)?\r?\n")
UNPACKERS: dict[str, Callable[[BinaryIO], WarcReader]] = {
    "gzip": GzipReader,
    "x-gzip": GzipReader,
    "deflate": lambda packed: GzipReader(packed, zlib=True),
    "br": BrotliReader,
    "zstd": ZstdReader,
}
MAX_HEADER_BYTES = 1 << 20
SEARCH_BYTES = 1 << 16
#: Enough of a gzip member to unpack its first word.
MEMBER_HEAD_BYTES = 2048


class Capture(NamedTuple):
    """A page as it was sent."""

    url: str
    content_type: str | None
    #: How the body is packed, in the order of packing: ("gzip", "chunked").
    codings: tuple[str, ...]
    size: int
    #: Empty if the size is past the limit.
    body: bytes


class Share(NamedTuple):
    """A part of a file's pages. It goes by URL, so that all captures of a page stay in their order."""

    number: int
    among: int

    def has(self, capture: Capture) -> bool:
        return zlib.crc32(capture.url.encode(errors="surrogatepass")) % self.among == self.number


WHOLE = Share(0, 1)


def markup_in(file: File, on_trouble: Tell, on_skip: Tell, share: Share = WHOLE) -> Iterator[Markup]:
    """Each HTML page. Raises `InputError` if nothing of the file can be read.

    `on_trouble` is told once if the file is damaged, and `on_skip` of each page left out.
    """
    for capture in filter(share.has, _captures_in(file, on_trouble)):
        try:
            yield _markup_of(capture)
        except FetchError:  # a PDF or an image that was sent as HTML
            continue
        except InputError as problem:
            on_skip(skipped(file.name, problem))


def pages_in(path: str, on_trouble: Tell, on_skip: Tell | None = None) -> Iterator[tuple[str, Page]]:
    """The same pages parsed, each with its URL as the file gives it. `on_skip` is by default `on_trouble`."""
    on_skip = on_skip or on_trouble
    for file in files_at(path):
        for reported, url, html in markup_in(file, on_trouble, on_skip):
            try:
                yield reported, Page(html, url)
            except limits.LimitError as problem:
                on_skip(skipped(file.name, problem))


def skipped(path: str, problem: InputError) -> str:
    return f"A page of {path} is skipped: {problem}"


def _markup_of(capture: Capture) -> Markup:
    limits.check_count(f"{capture.url[:60]}…", len(capture.url), limits.MAX_URL_LENGTH, "characters in its address")
    url, body = web_url(capture.url), capture.body
    limits.check_size(url, capture.size)
    for coding in reversed(capture.codings):
        unpacker = ChunkedReader if coding == "chunked" and CHUNK_START.match(body) else UNPACKERS.get(coding)
        if unpacker:
            with suppress(OSError):  # it was stored unpacked
                body = unpacker(BytesIO(body)).read(limits.MAX_PAGE_BYTES + 1)
            limits.check_size(url, len(body))
    if capture.codings and body.startswith(GZIP):
        raise InputError(f"{url} cannot be unpacked.")
    check_content(url, body[:HEAD_BYTES])
    return Markup(capture.url, url, html_to_unicode(capture.content_type, body)[1])


def _captures_in(file: File, on_trouble: Tell) -> Iterator[Capture]:
    path = file.name
    try:
        with opened(file) as stream:
            reading = _Reading(stream)
            for bundle in bundled(reading.captures(), lambda capture: len(capture.body)):
                yield from bundle
    except OSError as problem:
        raise InputError(f"{path} cannot be read: {problem.strerror or problem}.") from None
    if not reading.records:
        raise InputError(f"{path} is no WARC file, or is damaged from its start.")
    if reading.is_damaged:
        on_trouble(f"{path} is truncated or corrupt; the {reading.records:,} records that could be read are used.")


class _Reading:
    """One pass over a file. FastWARC ends at the first damage, often silently, so this checks it and starts it anew."""

    def __init__(self, file: BinaryIO) -> None:
        self.records, self.is_damaged = 0, False
        self._file, self._head = file, file.read(len(WARC))
        #: Where the last record began, if records are packed singly or not at all.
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
                start = self._next_start(max(start, self._last) + 1)

    def _read_from(self, start: int) -> Iterator[Capture]:
        self._file.seek(start)
        for record in ArchiveIterator(self._file, parse_http=False):
            self._last = record.stream_pos
            capture = _capture_of(record)
            left = record.content_length - len(capture.body if capture else b"")
            if not record.headers.get("Content-Length") or (left and record.consume() < left):
                raise EOFError
            self.records += 1
            if capture:
                yield capture

    def _check_end(self, start: int) -> None:
        """Unlike FastWARC, Python's gzip objects to a last member that is cut short."""
        if self._head.startswith(GZIP):
            self._file.seek(self._last if self._is_start(self._last) else start)
            with gzip.open(self._file) as rest:
                while rest.read(SEARCH_BYTES):
                    pass

    def _next_start(self, at: int) -> int | None:
        if not self._head.startswith((GZIP, WARC)):
            return None
        mark = re.compile(re.escape(GZIP_MEMBER) if self._head.startswith(GZIP) else rb"WARC/1\.\d\r\n")
        while block := self._bytes(at, SEARCH_BYTES + len(b"WARC/1.0\r\n")):
            for found in mark.finditer(block):
                if self._head == WARC or self._is_start(at + found.start()):
                    return at + found.start()
            at += SEARCH_BYTES
        return None

    def _is_start(self, at: int) -> bool:
        """Whether a gzip member begins here, and a record with it."""
        try:
            return zlib.decompressobj(wbits=31).decompress(self._bytes(at, MEMBER_HEAD_BYTES), len(WARC)) == WARC
        except zlib.error:
            return False

    def _bytes(self, at: int, count: int) -> bytes:
        self._file.seek(at)
        return self._file.read(count)


def _capture_of(record: WarcRecord) -> Capture | None:
    kind, headers, codings = record.record_type, record.headers, ""
    if kind == WarcRecordType.response and record.is_http:
        # The body is unpacked later: here, one bad body would end the whole file.
        record.parse_http(auto_decode="none", max_header_len=MAX_HEADER_BYTES, quirks_mode=True)
        headers = record.http_headers
        if headers.status_code != 200:
            return None
        codings = f"{headers.get('Content-Encoding', '')} {headers.get('Transfer-Encoding', '')}"
    elif kind != WarcRecordType.resource:
        return None
    url, content_type = record.headers.get("WARC-Target-URI"), headers.get("Content-Type")
    if not url or (content_type and content_type.partition(";")[0].strip().lower() not in PAGE_TYPES):
        return None
    size = record.content_length
    body = record.reader.read() if size <= limits.MAX_PAGE_BYTES else b""
    url = url[1:-1] if url.startswith("<") and url.endswith(">") else url
    return Capture(url, content_type, tuple(codings.lower().replace(",", " ").split()), size, body)
