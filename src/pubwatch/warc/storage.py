"""Where WARC files are: on this machine, or wherever fsspec reaches."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, NamedTuple

from pubwatch.errors import InputError
from pubwatch.settings import Network

WEB = ("http://", "https://")
#: In what a file system says of a file, the fields that change with its content.
VERSIONS = {"etag", "mtime", "lastmodified", "last_modified", "last-modified", "generation", "created", "digest"}
COPY_BYTES = 1 << 22
#: For each answer of a web server, and each part of its body.
WEB_SECONDS = 60


class File(NamedTuple):
    #: As given, or as a pattern matched it.
    name: str
    #: What to open, from any working folder.
    place: str
    size: int = 0
    #: It changes when the file does. Empty if there is no telling.
    version: str = ""
    #: The private networks that a web server may redirect to.
    allowed: tuple[Network, ...] = ()

    @property
    def is_remote(self) -> bool:
        return "://" in self.place


def files_at(source: str, allowed: tuple[Network, ...] = ()) -> list[File]:
    """The file of that name, or those that it matches as a pattern, in order. Raises `InputError`."""
    with _explained(source):
        if "://" not in source and (Path(source).exists() or not _is_pattern(source)):
            return [_local(source)]
        system, path = _system(source, allowed)
        if source.lower().startswith(WEB) or not _is_pattern(path):
            found = {source: system.info(path)}
        else:
            named = system.unstrip_protocol if "://" in source else str
            matches = system.glob(path, detail=True)
            found = {named(path): matches[path] for path in sorted(matches) if matches[path]["type"] == "file"}
    if not found:
        raise InputError(f"No file matches {source}.")
    return [File(name, name, info["size"] or 0, _version(info), allowed) for name, info in found.items()]


@contextmanager
def opened(file: File) -> Iterator[BinaryIO]:
    """A remote file is first copied to a temporary one, so that a broken connection is not taken for damage."""
    if not file.is_remote:
        with Path(file.place).open("rb") as local:
            yield local
        return
    with TemporaryFile() as copy:
        with _explained(file.name):
            system, path = _system(file.place, file.allowed)
            # Not every web server can send a file in ranges.
            with system.open(path, **{"block_size": 0} if file.place.lower().startswith(WEB) else {}) as remote:
                shutil.copyfileobj(remote, copy, COPY_BYTES)
        copy.seek(0)
        yield copy


def _is_pattern(path: str) -> bool:
    return any(sign in path for sign in "*?[")


def _local(name: str) -> File:
    status = Path(name).stat()
    return File(name, str(Path(name).absolute()), status.st_size, f"{status.st_size} {status.st_mtime_ns}")


def _version(info: dict[str, Any]) -> str:
    marks = [str(value) for key, value in sorted(info.items()) if key.lower() in VERSIONS]
    return " ".join([str(info["size"]), *marks]) if marks else ""


def _system(url: str, allowed: tuple[Network, ...]) -> tuple[Any, str]:
    import fsspec  # a local file needs none of what this loads

    protocol = url.partition("://")[0]
    if url.lower().startswith(WEB):
        return fsspec.filesystem("http", get_client=partial(_guarded_client, url, allowed)), url
    try:
        system, path = fsspec.url_to_fs(url)
    except ImportError as problem:  # "Install s3fs to access S3"
        raise InputError(f"{url} needs a package that is missing. {str(problem).rstrip('.')}.") from None
    except ValueError:
        raise InputError(f"{url} cannot be read: {protocol}:// is no kind of storage that fsspec knows.") from None
    return system, path


async def _guarded_client(url: str, allowed: tuple[Network, ...], **_: object) -> object:
    """Like any one-off command, it may reach the private host that was typed, and no other."""
    import aiohttp

    from pubwatch.fetch.connection import HEADERS
    from pubwatch.fetch.guard import Guard

    guard = await Guard.for_site(url, allowed, one_off=True)
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=guard.open_socket),
        headers=HEADERS | {"Accept": "*/*", "Accept-Encoding": "identity"},
        timeout=aiohttp.ClientTimeout(sock_connect=WEB_SECONDS, sock_read=WEB_SECONDS),
        auto_decompress=False,
    )


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as problem:  # each kind of storage has its own exceptions
        raise InputError(f"{name} cannot be read: {_cause(problem.__cause__ or problem)}.") from None


def _cause(problem: BaseException) -> str:
    if status := getattr(problem, "status", None):
        return f"its server answers with HTTP {status}"
    if isinstance(problem, FileNotFoundError):
        return "No such file or directory"
    return (getattr(problem, "strerror", None) or str(problem) or type(problem).__name__).rstrip(".")
