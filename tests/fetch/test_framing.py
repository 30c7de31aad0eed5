"""Sloppy replies that browsers show."""

import gzip
import random
import time

import brotli
import pytest

from pubwatch.fetch.framing import MAX_HEAD_BYTES
from tests.fetch.test_fetcher import fetch, fetch_all, raw

PAGE = b"<p>Hello"
LONG_PAGE = b"<p>" + random.Random(1).randbytes(600_000).hex().encode()
OK = b"HTTP/1.1 200 OK\r\n"


def reply(*lines, body=PAGE):
    return OK + b"".join(line + b"\r\n" for line in (*lines, b"Content-Length: %d" % len(body), b"")) + body


def chunked(body, *lines):
    return OK + b"\r\n".join([*lines, b"Transfer-Encoding: chunked", b"", b"%x" % len(body), body, b"0", b"", b""])


@pytest.mark.parametrize(
    "answer",
    [
        reply(b"X Frame Options: deny"),
        reply(b"X-Frame-Options : deny"),
        reply(b"nosniff", b": nameless", b"Gr\xf6\xdfe: 1"),
        reply(b"X-Note: a\x00b\rc\x7f"),
        reply(b" indented: 1", b"X-Note: a", b"\tfolded"),
        reply(b"Content-Length: 8", b"Content-Length: 8, 08"),
        reply(b"Content-Length: -1", b"Content-Length: " + b"9" * 5000),
        reply(b"Transfer-Encoding: identity"),
        reply(b"Content-Type: text/plain", b"Content-Type: text/html"),
        reply(b"Upgrade: h2c", b"Connection: Upgrade"),
        reply(*[b"Link: </a.css>"] * 2000),
        reply(b"Content-Security-Policy: " + b"a" * 100_000),
        reply().replace(b"\r\n", b"\n"),
        reply().replace(b"HTTP/1.1 200 OK", b"http/1.1  200"),
        b"\xef\xbb\xbf\r\n\r\n" + reply(),
        b"HTTP/1.1 103 Early Hints\r\nsloppy\r\n\r\n" + reply(),
        OK + b"Content-Length: many\r\n\r\n" + PAGE,
        chunked(PAGE, b"Content-Length: 3", b"Transfer-Encoding: chunked"),
    ],
    ids=lambda answer: repr(answer[:50]),
)
def test_a_sloppy_head_is_read(serve, answer):
    assert fetch(serve({"/": raw(answer)}).url()).body == PAGE


@pytest.mark.parametrize("page", [PAGE, LONG_PAGE], ids=["short", "long"])
@pytest.mark.parametrize("frame", [lambda page: reply(body=page), chunked], ids=["length", "chunked"])
@pytest.mark.parametrize("tail", [b"\n<!-- cached -->", b"HT", reply(body=b"<p>Other")])
def test_bytes_after_the_body_are_dropped(serve, page, frame, tail):
    site = serve({"/": raw(frame(page) + tail), "/next": "<p>Next"})
    assert [each.body for each in fetch_all(site.url(), site.url("/next"))] == [page, b"<p>Next"]


def test_surplus_bytes_that_come_late_do_not_spoil_the_next_reply(serve):
    site = serve({"/": "<p>First", "/next": raw(b"<!-- made in 0.02 s -->\n\n" + reply())})
    assert fetch_all(site.url(), site.url("/next"))[1].body == PAGE


def test_a_reply_may_come_byte_by_byte(serve):
    def drip(handler):
        for byte in reply(b"no colon"):
            handler.wfile.write(bytes([byte]))
            time.sleep(0.001)

    assert fetch(serve({"/": drip}).url()).body == PAGE


@pytest.mark.parametrize(
    ("line", "words"),
    [(b"Content-Length: 3", "that disagree"), (b"X: " + b"a" * MAX_HEAD_BYTES, "256 KiB of headers")],
    ids=["lengths", "size"],
)
def test_what_browsers_refuse_is_named(serve, line, words):
    assert words in fetch(serve({"/": raw(reply(line))}).url())


@pytest.mark.parametrize("page", [PAGE, LONG_PAGE, PAGE * 200_000], ids=["short", "long", "dense"])
@pytest.mark.parametrize(
    ("coding", "pack"),
    [
        (b"gzip, identity", lambda page: gzip.compress(page, 1)),
        (b"gzip, gzip", lambda page: gzip.compress(gzip.compress(page, 1), 1)),
        (b"gzip,br", lambda page: brotli.compress(gzip.compress(page, 1), quality=1)),
        (b"br", lambda page: brotli.compress(page, quality=1) + b"\n<!-- cached -->"),
    ],
)
def test_codings_may_be_stacked_or_followed_by_text(serve, page, coding, pack):
    assert fetch(serve({"/": raw(reply(b"Content-Encoding: " + coding, body=pack(page)))}).url()).body == page
