"""Undo the transfer and content codings of an archived body. Of one that is cut short, the start is kept."""

import re
import zlib
from collections.abc import Generator, Sequence
from io import BytesIO

import brotli  # type: ignore[import-untyped]
from fastwarc.stream_io import ZstdReader

from pubwatch.errors import InputError
from pubwatch.fetch.media import GZIP, HEAD_BYTES
from pubwatch.page import limits

#: The size of a chunk: "1f40\r\n". Some crawlers join the chunks, and keep the header that announces them.
CHUNK_START = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
COMPRESSIONS = frozenset({"gzip", "x-gzip", "deflate", "br", "zstd", "compress", "x-compress"})
#: Control characters that compressed data has and text lacks.
BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
#: The first bytes of a PDF, a Word file and UTF-16 text, which are binary without being compressed.
PLAIN_STARTS = (b"%PDF-", b"PK\x03\x04", b"\xff\xfe", b"\xfe\xff")
PIECE_BYTES = 4096


def unpack(url: str, body: bytes, codings: Sequence[str]) -> bytes:
    """Return the body as its server had it. Raises `InputError` if it is too large, or nothing of it can be read."""
    for coding in reversed(codings):
        if coding == "chunked":
            body = _join_chunks(body)
        elif coding in COMPRESSIONS and body:
            body = _decompress(url, body, "gzip" if body.startswith(GZIP) else coding)
    if COMPRESSIONS.intersection(codings) and body.startswith(GZIP):  # the server compressed it twice
        body = _decompress(url, body, "gzip")
    return body


def _join_chunks(body: bytes) -> bytes:
    if not CHUNK_START.match(body):
        return body
    joined, at = bytearray(), 0
    while at < len(body) and (start := CHUNK_START.match(body, at)):
        if not (size := int(start[1], 16)):
            return bytes(joined)
        at = min(start.end() + size, len(body))
        joined += body[start.end() : at]
    return bytes(joined + body[at:].strip())  # after a wrong size, the rest is kept as it is


def _decompress(url: str, body: bytes, coding: str) -> bytes:
    unpacked, pieces = bytearray(), _read_pieces(body, coding)
    try:
        while True:
            unpacked += next(pieces)
            limits.check_size(url, len(unpacked))
    except StopIteration as end:
        if end.value:
            return bytes(unpacked)
    except (OSError, zlib.error, brotli.error):
        pass
    if body.startswith(PLAIN_STARTS) or not BINARY.search(body, 0, HEAD_BYTES):  # the crawler has unpacked it
        return body
    if not unpacked:
        raise InputError(f"{url} cannot be unpacked.")
    return bytes(unpacked)


def _read_pieces(body: bytes, coding: str) -> Generator[bytes, None, bool]:
    """Yield the decompressed pieces, and return whether the stream is known to be complete."""
    from pubwatch.fetch.body import DECODERS  # imported late, because it loads the HTTP client

    if coding == "zstd":
        reader = ZstdReader(BytesIO(body))
        while piece := reader.read(PIECE_BYTES):
            yield piece
    if coding not in DECODERS:
        return False
    decoder = DECODERS[coding]()
    for start in range(0, len(body), PIECE_BYTES):
        piece = decoder.decompress(body[start : start + PIECE_BYTES])
        while piece:
            yield piece
            piece = decoder.decompress(b"")
    return decoder.is_complete()
