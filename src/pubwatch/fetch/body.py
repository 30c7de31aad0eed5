"""Read and decompress the body of a reply.

aiohttp can decompress too, but it takes a gzip or Brotli stream that breaks off for a whole one.
"""

import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Protocol

import brotli  # type: ignore[import-untyped]
from aiohttp import ClientPayloadError, ClientResponse

from pubwatch.fetch.failures import UnreachableError
from pubwatch.fetch.media import GZIP

ACCEPT_ENCODING = "gzip, deflate, br"
UNSUPPORTED_CODINGS = frozenset({"zstd", "compress", "x-compress"})
#: About the most that is decompressed at once, so that a size limit stops a decompression bomb early.
CHUNK_BYTES = 262_144
#: Compressed data is read in small pieces, because zlib copies the rest of a piece after each gzip member.
COMPRESSED_CHUNK_BYTES = 16_384
#: A page is compressed twice when both its application and its server do it.
MAX_CODINGS = 2
#: The most that is decompressed on the way to the last coding, and the most Brotli input that is kept for a retry.
MAX_COMPRESSED_BYTES = 64_000_000


class Body:
    """A reply's decompressed body. Reading raises `ClientPayloadError` if it is cut short or damaged."""

    def __init__(self, reply: ClientResponse) -> None:
        headers = dict.fromkeys(each.lower() for each in reply.headers.getall("Content-Encoding", ()))
        codings = [coding.strip() for header in headers for coding in header.split(",")]
        for coding in UNSUPPORTED_CODINGS.intersection(codings):
            raise UnreachableError(f"{reply.url} was compressed with {coding}, which pubwatch did not ask for.")
        self._reply, self._buffer, self._has_data = reply, b"", False
        # Other values are ignored, as in browsers: some servers put a charset in this header.
        codings = [coding for coding in codings if coding in DECODERS]
        if len(codings) > MAX_CODINGS:
            raise UnreachableError(f"{reply.url} was compressed more than {MAX_CODINGS} times over.")
        self._decoder: _Decoder | None = None
        for coding in codings:
            decoder = DECODERS[coding]()
            self._decoder = _ChainedDecoder(decoder, self._decoder) if self._decoder else decoder

    async def read(self, limit: int) -> bytes:
        """Return the next `limit` bytes, or all that is left."""
        chunks = []
        while limit and (chunk := self._buffer or await self._next_chunk()):
            chunks.append(chunk[:limit])
            self._buffer = chunk[limit:]
            limit -= len(chunks[-1])
        return b"".join(chunks)

    async def _next_chunk(self) -> bytes:
        if self._decoder is None:
            return await self._reply.content.read(CHUNK_BYTES)
        try:
            chunk = self._decoder.decompress(b"")
            while not chunk and (data := await self._reply.content.read(COMPRESSED_CHUNK_BYTES)):
                self._has_data = True
                chunk = self._decoder.decompress(data)
        except (zlib.error, brotli.error) as error:
            raise ClientPayloadError("The compressed stream is damaged.") from error
        if not (chunk or self._decoder.is_complete() or self._is_empty()):
            raise ClientPayloadError("The compressed stream breaks off.")
        return chunk

    def _is_empty(self) -> bool:
        """Return whether the server meant to send no body. A connection that merely closes does not show that."""
        is_delimited = self._reply.content_length is not None or "Transfer-Encoding" in self._reply.headers
        return not self._has_data and (is_delimited or self._reply.status == 204)


class _Decoder(Protocol):
    def decompress(self, data: bytes) -> bytes:
        """Add `data` to the input, and return the next chunk of output. It is empty if more input is needed."""

    def is_complete(self) -> bool:
        """Return whether the input so far includes the end of the stream."""


class _ZlibDecoder:
    """Decodes gzip, and deflate with or without its zlib header. Text after the end of the stream is ignored."""

    def __init__(self, *, is_gzip: bool) -> None:
        self._is_gzip, self._input = is_gzip, b""
        self._stream: zlib._Decompress | None = None

    def decompress(self, data: bytes) -> bytes:
        self._input += data
        while True:
            if self._stream is None or self._stream.eof:
                if len(self._input) < len(GZIP):
                    return b""
                if self._stream and not (self._is_gzip and self._input.startswith(GZIP)):
                    self._input = self._input[: len(GZIP)]  # enough to show again that no gzip member follows
                    return b""
                self._stream = zlib.decompressobj(self._window_bits())
            chunk = self._stream.decompress(self._input, CHUNK_BYTES)
            self._input = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            if chunk or not self._stream.eof:
                return chunk

    def is_complete(self) -> bool:
        return self._stream is not None and self._stream.eof and self._input != GZIP[:1]

    def _window_bits(self) -> int:
        if self._is_gzip:
            return 16 + zlib.MAX_WBITS
        has_zlib_header = self._input[0] & 0x0F == zlib.DEFLATED
        return zlib.MAX_WBITS if has_zlib_header else -zlib.MAX_WBITS


class _BrotliDecoder:
    """Decodes Brotli. Text after the end of the stream is ignored."""

    def __init__(self) -> None:
        self._stream = brotli.Decompressor()
        self._input: list[bytes] = []
        self._input_bytes = self._output_bytes = 0
        self._retry: Iterator[bytes] | None = None

    def decompress(self, data: bytes) -> bytes:
        if self._retry is None:
            if self.is_complete():
                return b""
            self._input_bytes += len(data)
            if data and self._input_bytes <= MAX_COMPRESSED_BYTES:
                self._input.append(data)
            try:
                chunk = bytes(self._stream.process(data, output_buffer_limit=CHUNK_BYTES))
            except brotli.error:
                self._retry = self._decode_to_end()
            else:
                self._output_bytes += len(chunk)
                return chunk
        return next(self._retry, b"")

    def is_complete(self) -> bool:
        return bool(self._stream.is_finished())

    def _decode_to_end(self) -> Iterator[bytes]:
        """Start over, and take the last piece byte by byte: the library rejects a piece that goes past the end."""
        self._stream, skip = brotli.Decompressor(), self._output_bytes
        *whole, last = self._input
        for piece in chain(whole, (last[at : at + 1] for at in range(len(last)))):
            while not self.is_complete() and (chunk := self._stream.process(piece, output_buffer_limit=CHUNK_BYTES)):
                if len(chunk) > skip:
                    yield chunk[skip:]
                piece, skip = b"", max(skip - len(chunk), 0)
            if self.is_complete():
                return
        raise ClientPayloadError("The compressed stream is damaged.")


class _ChainedDecoder:
    """Decodes a body that was compressed twice."""

    def __init__(self, outer: _Decoder, inner: _Decoder) -> None:
        self._outer, self._inner = outer, inner
        self._middle, self._middle_bytes = b"", 0

    def decompress(self, data: bytes) -> bytes:
        """`data` must be empty unless the previous call returned nothing."""
        chunk = self._inner.decompress(b"")
        while not chunk:
            if not self._middle:
                self._middle, data = self._outer.decompress(data), b""
                self._middle_bytes += len(self._middle)
                if self._middle_bytes > MAX_COMPRESSED_BYTES:
                    raise ClientPayloadError("The compressed stream does not end.")
                if not self._middle:
                    break
            piece, self._middle = self._middle[:COMPRESSED_CHUNK_BYTES], self._middle[COMPRESSED_CHUNK_BYTES:]
            chunk = self._inner.decompress(piece)
        return chunk

    def is_complete(self) -> bool:
        return self._outer.is_complete() and self._inner.is_complete()


DECODERS: dict[str, Callable[[], _Decoder]] = {
    "gzip": lambda: _ZlibDecoder(is_gzip=True),
    "x-gzip": lambda: _ZlibDecoder(is_gzip=True),
    "deflate": lambda: _ZlibDecoder(is_gzip=False),
    "br": _BrotliDecoder,
}
