"""Find and open WARC files, locally or through fsspec."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, NamedTuple

from pubwatch.errors import InputError
from pubwatch.settings import Network

WEB_SCHEMES = ("http://", "https://")
#: The metadata fields that change with a file's content.
VERSION_FIELDS = {"etag", "mtime", "lastmodified", "last_modified", "last-modified", "generation", "created", "digest"}
COPY_BYTES = 1 << 22
#: The timeout for connecting to a web server, and for each read.
TIMEOUT_SECONDS = 60


class WarcFile(NamedTuple):
    #: The name that the user gave, or that a pattern matched.
    name: str
    #: An absolute path or a URL.
    location: str
    size: int = 0
    #: Changes when the file does. Empty if the storage gives no such information.
    version: str = ""
    #: The private networks that a web server may redirect to.
    allowed: tuple[Network, ...] = ()

    @property
    def is_remote(self) -> bool:
        return "://" in self.location


def find_files(source: str, allowed: tuple[Network, ...] = ()) -> list[WarcFile]:
    """Return the file with this name, or the sorted files that match it as a pattern. Raises `InputError`."""
    with _input_errors(source):
        if "://" not in source and (Path(source).exists() or not _is_pattern(source)):
            return [_stat_local_file(source)]
        system, path = _open_file_system(source, allowed)
        if source.lower().startswith(WEB_SCHEMES) or not _is_pattern(path):
            found = {source: system.info(path)}
        else:
            named = system.unstrip_protocol if "://" in source else str
            matches = system.glob(path, detail=True)
            found = {named(path): matches[path] for path in sorted(matches) if matches[path]["type"] == "file"}
    if not found:
        raise InputError(f"No file matches {source}.")
    return [WarcFile(name, name, info["size"] or 0, _version(info), allowed) for name, info in found.items()]


@contextmanager
def open_file(file: WarcFile) -> Iterator[BinaryIO]:
    """Open a file. A remote file is downloaded first, so that a broken connection is not mistaken for damage."""
    if not file.is_remote:
        with Path(file.location).open("rb") as local:
            yield local
        return
    with TemporaryFile() as copy:
        with _input_errors(file.name):
            system, path = _open_file_system(file.location, file.allowed)
            # Not every web server can send a file in ranges.
            with system.open(
                path, **{"block_size": 0} if file.location.lower().startswith(WEB_SCHEMES) else {}
            ) as remote:
                shutil.copyfileobj(remote, copy, COPY_BYTES)
        copy.seek(0)
        yield copy


def _is_pattern(path: str) -> bool:
    return any(wildcard in path for wildcard in "*?[")


def _stat_local_file(name: str) -> WarcFile:
    status = Path(name).stat()
    return WarcFile(name, str(Path(name).absolute()), status.st_size, f"{status.st_size} {status.st_mtime_ns}")


def _version(info: dict[str, Any]) -> str:
    values = [str(value) for key, value in sorted(info.items()) if key.lower() in VERSION_FIELDS]
    return " ".join([str(info["size"]), *values]) if values else ""


def _open_file_system(url: str, allowed: tuple[Network, ...]) -> tuple[Any, str]:
    import fsspec  # imported late, like aiohttp below: each takes about 0.1 s, and local files need neither

    protocol = url.partition("://")[0]
    if url.lower().startswith(WEB_SCHEMES):
        return fsspec.filesystem("http", get_client=partial(_guarded_client, url, allowed)), url
    try:
        system, path = fsspec.url_to_fs(url)
    except ImportError as error:  # "Install s3fs to access S3"
        raise InputError(f"{url} needs a package that is missing. {str(error).rstrip('.')}.") from None
    except ValueError:
        raise InputError(f"{url} cannot be read: {protocol}:// is no kind of storage that fsspec knows.") from None
    return system, path


async def _guarded_client(url: str, allowed: tuple[Network, ...], **_: object) -> object:
    """Return a client that, as in any one-off command, may reach the private host that was typed and no other."""
    import aiohttp

    from pubwatch.fetch.connection import HEADERS
    from pubwatch.fetch.guard import Guard
    from pubwatch.fetch.tls import shared_web_context

    guard = await Guard.for_site(url, allowed, one_off=True)
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=guard.open_socket, ssl=shared_web_context()),
        headers=HEADERS | {"Accept": "*/*", "Accept-Encoding": "identity"},
        timeout=aiohttp.ClientTimeout(sock_connect=TIMEOUT_SECONDS, sock_read=TIMEOUT_SECONDS),
        auto_decompress=False,
    )


@contextmanager
def _input_errors(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each kind of storage has its own exceptions
        raise InputError(f"{name} cannot be read: {_describe_error(error.__cause__ or error)}.") from None


def _describe_error(error: BaseException) -> str:
    if status := getattr(error, "status", None):
        return f"its server answers with HTTP {status}"
    if isinstance(error, FileNotFoundError):
        return "No such file or directory"
    return (getattr(error, "strerror", None) or str(error) or type(error).__name__).rstrip(".")
