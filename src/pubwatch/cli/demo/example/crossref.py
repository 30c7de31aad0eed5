"""A stand-in for Crossref on loopback, which has some of the invented department's papers."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

WORKS = Path(__file__).with_name("works.json")
HEADERS = {"Content-Type": "application/json", "X-Rate-Limit-Limit": "1000", "X-Rate-Limit-Interval": "1s"}


@contextmanager
def served() -> Iterator[str]:
    """Yield the base URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        """Every search returns all works. As with the real index, the client must tell which one matches."""
        if urlsplit(self.path).path != "/works":
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        message = {"items": json.loads(WORKS.read_bytes())}
        body = json.dumps({"status": "ok", "message-type": "work-list", "message": message}).encode()
        self.send_response(HTTPStatus.OK)
        for name, value in (HEADERS | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass
