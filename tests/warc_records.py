"""Builds WARC records."""


def record(url, body, *, kind="response", status="200 OK", content_type="text/html", headers=()):
    block = body.encode() if isinstance(body, str) else body
    if kind != "resource":
        lines = [f"HTTP/1.1 {status}", *[f"Content-Type: {content_type}"] * bool(content_type), *headers, "", ""]
        block, content_type = "\r\n".join(lines).encode() + block, "application/http; msgtype=response"
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Type: {content_type}\r\n"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"
