"""Accept the sloppy replies that browsers accept.

aiohttp's parser has no option for this. So each reply's head is rewritten in standard form before the parser sees it,
and bytes after the end of the body are kept from it.
"""

import re
from functools import partial
from typing import Any, NamedTuple

import aiohttp
from aiohttp.client_proto import ResponseHandler

#: The status line and all headers together. Chromium has the same limit.
MAX_HEAD_BYTES = 262_144
#: On a new connection the status line must start within this many bytes, which may be blank lines or a BOM.
MAX_LEADING_BYTES = 16
STATUS_START = re.compile(rb"HTTP/\d", re.IGNORECASE)
STATUS_LINE = re.compile(rb"HTTP/(\d(?:\.\d)?)[ \t]+(\d{3})(?!\d)", re.IGNORECASE)  # HTTP/1.1 200
HEAD_END = re.compile(rb"\n\r?\n")
#: A line break that is followed by white space continues a header.
FOLD = re.compile(rb"\r?\n[ \t]+")
HEADER = re.compile(rb"^([\w!#$%&'*+.^`|~-]++)[ \t]*+:(.*)", re.MULTILINE)  # X-Frame-Options : deny
CONTROLS_TO_SPACES = bytes.maketrans(bytes([*range(32), 127]), b" " * 33)
MAX_LENGTH_DIGITS = 18


class ServerFaultError(aiohttp.ClientError):
    """Raised for a server that browsers refuse too. The message is worded to follow the host's name."""


class LenientConnector(aiohttp.TCPConnector):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._factory = partial(_LenientHandler, loop=self._loop)  # type: ignore[assignment]


class _Head(NamedTuple):
    data: bytes
    status: int
    #: None if the body is chunked, or ends when the connection closes.
    body_length: int | None


class _LenientHandler(ResponseHandler):
    #: The bytes of the head so far, or None if no head is expected.
    _head: bytearray | None = None
    _is_reused = False
    #: The bytes of the body that are still to come, if its length is known.
    _remaining: int | None = 0

    def set_response_params(self, **options: Any) -> None:
        """Called by aiohttp before each request."""
        self._head = bytearray()
        super().set_response_params(**options)

    def data_received(self, data: bytes) -> None:
        if not data:  # aiohttp resumes a paused parser this way
            self._feed_body(data)
            return
        try:
            while data and self._head is not None:
                data = self._feed_head(self._head, data)
        except ServerFaultError as error:
            self._head, self._remaining = None, 0
            self.set_exception(error)
            return
        if data:
            self._feed_body(data)

    def _feed_head(self, buffer: bytearray, data: bytes) -> bytes:
        """Buffer `data` until the head is whole, then parse it. Return the bytes after the head."""
        searched = max(len(buffer) - 2, 0)
        buffer += data
        # On a reused connection, the surplus bytes of the previous reply may come first.
        leading = MAX_HEAD_BYTES if self._is_reused else MAX_LEADING_BYTES
        if not (start := STATUS_START.search(buffer, 0, leading)):
            if len(buffer) >= leading or (not self._is_reused and HEAD_END.search(buffer.lstrip())):
                raise ServerFaultError("did not answer like a web server")
            return b""
        if not (end := HEAD_END.search(buffer, max(start.start(), searched), MAX_HEAD_BYTES)):
            if len(buffer) >= MAX_HEAD_BYTES:
                raise ServerFaultError(f"sent more than {MAX_HEAD_BYTES // 1024} KiB of headers")
            return b""
        head = _normalise_head(bytes(buffer[start.start() : end.start()]))
        if head.status < 200 and head.status != 101:  # an interim reply, such as "103 Early Hints"
            self._head = bytearray()
        else:
            self._head, self._remaining, self._is_reused = None, head.body_length, True
            super().data_received(head.data)
        return bytes(buffer[end.end() :])

    def _feed_body(self, data: bytes) -> None:
        if self._remaining is not None:
            if len(data) > self._remaining:
                self.force_close()
            data = data[: self._remaining]
            self._remaining -= len(data)
        body = self._payload
        super().data_received(data)
        if body is not None and body.is_eof():
            if self._payload not in (body, None) and self.transport:
                self.transport.close()  # a surplus reply was parsed, which must not answer the next request
            # If bytes after the last chunk made the parser fail, aiohttp would blame the body, which is whole.
            self._payload, self._remaining = None, 0


def _normalise_head(head: bytes) -> _Head:
    """Drop the lines that are not headers, and leave at most one header that says where the body ends."""
    first, _, rest = head.partition(b"\n")
    if not (status_line := STATUS_LINE.match(first)):
        raise ServerFaultError("did not answer like a web server")
    status = int(status_line[2])
    lines = [b"HTTP/%s %s " % (b"1.0" if status_line[1] < b"1.1" else b"1.1", status_line[2])]
    lengths: set[int] = set()
    is_chunked = False
    for name, written in HEADER.findall(FOLD.sub(b" ", rest.lstrip(b" \t"))):
        value, key = written.translate(CONTROLS_TO_SPACES).strip(), name.lower()
        if key == b"content-length":
            numbers = (part.strip() for part in value.split(b","))
            lengths.update(int(each) for each in numbers if each.isdigit() and len(each) <= MAX_LENGTH_DIGITS)
        elif key == b"transfer-encoding":
            is_chunked |= b"chunked" in value.lower()
        elif key != b"upgrade":
            lines.append(b"%s: %s" % (name, value))
    length = None
    if status in (204, 304):
        length = 0
    elif is_chunked:
        lines.append(b"Transfer-Encoding: chunked")
    elif len(lengths) > 1:
        raise ServerFaultError("sent Content-Length headers that disagree, so the page's end is unknown")
    elif lengths:
        length = lengths.pop()
        lines.append(b"Content-Length: %d" % length)
    return _Head(b"\r\n".join([*lines, b"", b""]), status, length)
