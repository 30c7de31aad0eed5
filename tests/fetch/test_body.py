import asyncio
import gzip
import random
import zlib

import brotli
import pytest

from pubwatch.errors import FetchError
from pubwatch.fetch import body
from pubwatch.fetch.failures import is_transient
from pubwatch.fetch.hosts import Hosts
from pubwatch.fetch.http import open_fetcher
from pubwatch.page.limits import MAX_PAGE_BYTES
from pubwatch.settings import Settings
from tests.fetch.test_fetcher import fetch, raw

PAGE = b"<ul>" + b"".join(b"<li>Tide table %d" % number for number in range(60))
CODINGS = {
    "gzip": ("gzip", gzip.compress),
    "x-gzip": ("X-Gzip", gzip.compress),
    "gzip members": ("gzip", lambda data: b"".join(map(gzip.compress, (data[:700], b"", data[700:])))),
    "deflate": ("deflate", zlib.compress),
    "raw deflate": ("deflate", lambda data: zlib.compress(data)[2:-4]),
    "brotli": ("br", lambda data: brotli.compress(data, quality=1)),
}
each_coding = pytest.mark.parametrize(("coding", "compress"), CODINGS.values(), ids=CODINGS)


def answer(data, coding, framing="close"):
    head = f"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Encoding: {coding}\r\n".encode()
    if framing == "length":
        head += b"Content-Length: %d\r\n" % len(data)
    elif framing != "close":
        head += b"Transfer-Encoding: chunked\r\n"
        data = b"%x\r\n%s\r\n" % (len(data), data) + (b"0\r\n\r\n" if framing == "chunked" else b"")
    return raw(head + b"\r\n" + data)


def assert_cut_short(url, request=lambda fetcher, url: fetcher.fetch(url)):
    async def run():
        async with open_fetcher(url, Settings(), Hosts(0), one_off=True) as fetcher:
            await request(fetcher, url)

    with pytest.raises(FetchError, match="cut short or damaged") as caught:
        asyncio.run(run())
    assert is_transient(caught.value)


@each_coding
@pytest.mark.parametrize("framing", ["close", "length", "chunked"])
def test_a_whole_stream_is_read_and_one_that_breaks_off_is_a_transient_failure(serve, coding, compress, framing):
    data = compress(PAGE)
    site = serve({f"/{size}": answer(data[:size], coding, framing) for size in (1, 60, len(data) - 1, len(data))})
    assert fetch(site.url(f"/{len(data)}")).body == PAGE
    for size in (1, 60, len(data) - 1):
        assert_cut_short(site.url(f"/{size}"))


@each_coding
def test_a_stream_may_arrive_byte_by_byte(serve, monkeypatch, coding, compress):
    monkeypatch.setattr(body, "COMPRESSED_CHUNK_BYTES", 1)
    assert fetch(serve({"/": answer(compress(PAGE), coding)}).url()).body == PAGE


@each_coding
def test_a_page_of_many_chunks_is_read_whole(serve, coding, compress):
    page = PAGE * 2000 + random.Random(1).randbytes(200_000).hex().encode() + PAGE * 2000
    assert fetch(serve({"/": answer(compress(page), coding)}).url()).body == page


@each_coding
def test_the_size_limit_counts_decompressed_bytes(serve, coding, compress):
    site = serve({"/": answer(compress(b" " * (MAX_PAGE_BYTES + 1)), coding)})
    assert "is larger than 20 MB" in fetch(site.url())


@pytest.mark.parametrize("name", [name for name in CODINGS if name != "brotli"])
@pytest.mark.parametrize("tail", [b"\n", b"\n<!-- cached -->", bytes(50_000)], ids=["newline", "comment", "padding"])
def test_bytes_after_a_whole_stream_are_ignored(serve, name, tail):
    coding, compress = CODINGS[name]
    assert fetch(serve({"/": answer(compress(PAGE) + tail, coding)}).url()).body == PAGE


@pytest.mark.parametrize(
    "reply",
    [
        answer(PAGE, "identity", "chunked without an end"),
        answer(gzip.compress(PAGE)[:60], "gzip", "chunked without an end"),
        answer(gzip.compress(PAGE)[:-8] + bytes(8), "gzip"),
        answer(gzip.compress(PAGE) + b"\x1f", "gzip"),
        answer(b"", "gzip"),
        answer(PAGE, "br"),
    ],
)
def test_other_broken_bodies_are_transient_failures(serve, reply):
    assert_cut_short(serve({"/": reply}).url())


def test_files_and_subresources_must_be_whole_too(serve):
    url = serve({"/": answer(gzip.compress(PAGE)[:-20], "gzip")}).url()
    assert_cut_short(url, lambda fetcher, url: fetcher.fetch_bytes(url, 10_000, lambda target: True))
    assert_cut_short(url, lambda fetcher, url: fetcher.fetch_subresource(url, {}, lambda size: None))


def test_a_robots_txt_may_be_empty_but_not_cut_short(serve):
    site = serve({"/": PAGE, "/robots.txt": answer(b"", "gzip", "length")})
    assert fetch(site.url()).body == PAGE
    site.pages["/robots.txt"] = answer(gzip.compress(b"User-agent: *\nDisallow: /")[:20], "gzip")
    assert "cut short" in fetch(site.url())


def test_a_value_that_is_no_coding_is_ignored(serve):
    assert fetch(serve({"/": answer(PAGE, "UTF-8")}).url()).body == PAGE


def test_a_coding_that_was_not_asked_for_is_named(serve):
    site = serve({"/": answer(b"(\xb5/\xfd", "zstd")})
    assert "compressed with zstd" in fetch(site.url())
    assert site.requests[-1].headers["Accept-Encoding"] == "gzip, deflate, br"
