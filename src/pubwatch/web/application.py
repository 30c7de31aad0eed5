"""Serve the web app with waitress in background threads."""

import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from waitress import wasyncore
from waitress.server import create_server

from pubwatch.errors import InputError
from pubwatch.service.db import database
from pubwatch.settings import DEFAULT_HOST, Settings
from pubwatch.web import config, log

THREADS = 8
MAX_CONNECTIONS = 500
#: The loopback address to show for a server that listens on all interfaces.
LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@contextmanager
def run_server(settings: Settings, host: str = DEFAULT_HOST, port: int = 0) -> Iterator[str]:
    """Start the server and yield its URL, without a trailing slash. Port 0 picks a free port."""
    with _bind(host, port) as listener, log.log_errors(settings):
        url = _url(listener)
        with database.open_database(settings):
            config.configure(settings, url)
        channels: dict[int, Any] = {}
        server: Any = create_server(WSGIHandler(), channels, sockets=[listener], **_options(settings))
        loop = threading.Thread(target=server.run, name="web", daemon=True)
        loop.start()
        try:
            yield url
        finally:
            server.task_dispatcher.shutdown()  # requests under way get a few seconds to finish
            server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
            loop.join()


def _options(settings: Settings) -> dict[str, Any]:
    # Waitress has no TLS, so with an https base URL every connection comes from the proxy, wherever it runs.
    is_secure = (settings.base_url or "").startswith("https:")
    return {
        "threads": THREADS,
        "connection_limit": MAX_CONNECTIONS,
        "asyncore_use_poll": True,
        "max_request_body_size": config.MAX_BODY_BYTES,
        "ident": "pubwatch",
        "url_scheme": "https" if is_secure else "http",
        "trusted_proxy": "*" if is_secure else "127.0.0.1",
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }


def _bind(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"{port} is not a port: choose one from 1 to 65535.")
    try:
        return socket.create_server((host.strip("[]"), port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # TypeError means a host name that cannot be encoded
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another pubwatch: choose another with --port."
            ) from None
        if code == errno.EACCES:
            raise InputError(f"This user may not listen on port {port}: choose one above 1023 with --port.") from None
        raise InputError(f"{host!r} is not an address of this machine: give --host one such as 127.0.0.1.") from None


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = LOOPBACK_FOR.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
