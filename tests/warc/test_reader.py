import gzip
import random
import zlib
from pathlib import Path

import pytest

from pubwatch.errors import InputError
from pubwatch.page import limits
from pubwatch.warc.reader import read_pages

PACKINGS = ["records", "whole", "plain"]
PAGES = {f"http://uni.example/{n}": f"<title>{n}</title>{random.Random(n).randbytes(150).hex()}" for n in range(5)}
HTML = "<title>Zoë</title>".encode()


def read(path):
    errors = []
    return {page.reported: page.html for page in read_pages(path, errors.append)}, errors


def chunked(body):
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (body[:7], body[7:], b""))


@pytest.mark.parametrize("packing", PACKINGS)
def test_every_page_is_read_however_the_file_is_packed(write_warc, packing):
    assert read(write_warc(PAGES, packing=packing)) == (PAGES, [])


def test_only_html_that_was_served_counts(write_warc, warc_record):
    records = [
        warc_record("http://uni.example/gone", HTML, status="404 Not Found"),
        warc_record("http://uni.example/asked", HTML, kind="request"),
        warc_record("http://uni.example/again", HTML, kind="revisit"),
        warc_record("http://uni.example/notes", HTML, content_type="text/plain"),
        warc_record("http://uni.example/paper", b"%PDF-1.4"),
        warc_record("http://uni.example/untyped", HTML, content_type=None),
        warc_record("ftp://uni.example/old.html", HTML, kind="resource"),
    ]
    pages, errors = read(write_warc(records))
    assert (list(pages), errors) == (["http://uni.example/untyped", "ftp://uni.example/old.html"], [])


def test_the_url_is_as_given_and_the_page_is_decoded_as_declared(write_warc, warc_record):
    body, content_type = "<title>研究</title>".encode("euc-jp"), "Text/HTML; charset=EUC-JP"
    path = write_warc([warc_record("<http://UNI.example:80/~li>", body, content_type=content_type)])
    [page] = read_pages(path, pytest.fail)
    assert page == ("http://UNI.example:80/~li", "http://uni.example/~li", "<title>研究</title>")


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (chunked(HTML), ["Transfer-Encoding: chunked"]),
        (gzip.compress(HTML, mtime=0), ["Content-Encoding: GZIP"]),
        (zlib.compress(HTML), ["Content-Encoding: deflate"]),
        (chunked(gzip.compress(HTML, mtime=0)), ["Transfer-Encoding: chunked", "Content-Encoding: gzip"]),
        (HTML, ["Transfer-Encoding: chunked", "Content-Encoding: gzip"]),
        (HTML, ["Content-Encoding: br"]),
        (HTML, ["Content-Encoding: utf-8"]),
    ],
)
def test_a_body_is_unpacked_unless_the_crawler_did_that(write_warc, warc_record, body, headers):
    path = write_warc([warc_record("http://uni.example/", body, headers=headers)])
    assert read(path) == ({"http://uni.example/": HTML.decode()}, [])


@pytest.mark.parametrize(
    ("url", "body", "headers", "words"),
    [
        ("http://uni.example/a", " " * 200_001, [], "is larger than"),
        ("http://uni.example/a", gzip.compress(b" " * 900_000), ["Content-Encoding: gzip"], "is larger than"),
        ("http://uni.example/a", b"\x1f\x8b\x08" + b"?" * 40, ["Content-Encoding: gzip"], "cannot be unpacked"),
        ("http://uni.example/a", "<div>" * 20_000, [], "nests its tags"),
        ("http://uni.example/" + "a/" * 3000, "x", [], "characters in its address"),
        ("http://[", "x", [], "is not a web address"),
    ],
    ids=range(6),
)
def test_a_bad_page_is_skipped_with_a_warning(write_warc, warc_record, monkeypatch, url, body, headers, words):
    monkeypatch.setattr(limits, "MAX_PAGE_BYTES", 200_000)
    path = write_warc([warc_record(url, body, headers=headers), warc_record("http://uni.example/b", HTML)])
    skips = []
    assert [page.reported for page in read_pages(path, pytest.fail, skips.append)] == ["http://uni.example/b"]
    assert len(skips) == 1
    assert words in skips[0]


def test_a_page_with_endless_headers_costs_no_other(write_warc, warc_record):
    records = [warc_record(*page) for page in PAGES.items()]
    records.insert(2, warc_record("http://uni.example/odd", HTML, headers=["Set-Cookie: " + "a" * 99] * 1000))
    assert read(write_warc(records, packing="whole"))[0].items() >= PAGES.items()


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_file_cut_anywhere_is_named_and_gives_only_whole_pages(write_warc, warc_record, packing):
    path = Path(write_warc(PAGES, packing=packing))
    whole = path.read_bytes()
    four = len(Path(write_warc(dict(list(PAGES.items())[:4]), "four", packing)).read_bytes())
    for size in range(four + 1, len(whole) - 4):
        path.write_bytes(whole[:size])
        pages, errors = read(str(path))
        assert len(pages) >= 3 + (packing != "whole")
        assert pages.items() <= PAGES.items()
        assert [error.partition(";")[0] for error in errors] == [f"{path} is truncated or corrupt"], size


@pytest.mark.parametrize("packing", ["records", "plain"])
@pytest.mark.parametrize("lost", [1, 3])
def test_reading_goes_on_after_a_corrupt_record(write_warc, packing, lost):
    parts = [Path(write_warc({url: html}, packing=packing)).read_bytes() for url, html in PAGES.items()]
    at = 0 if packing == "plain" else 100
    parts[lost] = parts[lost][:at] + bytes(30) + parts[lost][at + 30 :]
    pages, errors = read(write_warc(parts, packing="plain"))
    assert pages == {url: html for url, html in PAGES.items() if not url.endswith(str(lost))}
    assert len(errors) == 1


@pytest.mark.parametrize("content", [b"", b"<html>A page", gzip.compress(b"url,label\n", mtime=0), bytes(5000)])
def test_what_is_no_warc_file_is_refused(tmp_path, content):
    (tmp_path / "a.warc").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.warc is no WARC file"):
        read(str(tmp_path / "a.warc"))


@pytest.mark.parametrize(("name", "words"), [("missing.warc", "No such file"), ("", "Is a directory")])
def test_what_is_no_file_is_refused(tmp_path, name, words):
    with pytest.raises(InputError, match=f"cannot be read: {words}"):
        read(str(tmp_path / name))
