import gzip

import pytest


def record(url, body, *, kind="response", status="200 OK", content_type="text/html", headers=()):
    block = body.encode() if isinstance(body, str) else body
    if kind != "resource":
        lines = [f"HTTP/1.1 {status}", *[f"Content-Type: {content_type}"] * bool(content_type), *headers, "", ""]
        block, content_type = "\r\n".join(lines).encode() + block, "application/http; msgtype=response"
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Type: {content_type}\r\n"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


@pytest.fixture
def warc_record():
    return record


@pytest.fixture
def write_warc(tmp_path):
    """Writes {url: html}, or a list of records, and gives the path. `packing` is "records", "whole" or "plain"."""

    def write(pages, name="crawl.warc.gz", packing="records"):
        records = [record(*page) for page in pages.items()] if isinstance(pages, dict) else pages
        parts = [b"".join(records)] if packing == "whole" else records
        packed = parts if packing == "plain" else [gzip.compress(part, mtime=0) for part in parts]
        (tmp_path / name).write_bytes(b"".join(packed))
        return str(tmp_path / name)

    return write
