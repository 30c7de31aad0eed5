"""The interface through which pages are fetched. Importing it does not load an HTTP client."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Protocol

from pubwatch.fetch.robots import Robots
from pubwatch.settings import Settings


class Version(Protocol):
    """The validators and the hash of a page from its last fetch."""

    @property
    def etag(self) -> str | None: ...
    @property
    def last_modified(self) -> str | None: ...
    @property
    def body_hash(self) -> str: ...


NOTHING_KNOWN: Mapping[str, Version] = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class Response:
    #: The final URL, after redirects.
    url: str
    #: Empty if the server answered "304 Not Modified".
    body: bytes = field(repr=False)
    body_hash: str
    etag: str | None
    last_modified: str | None
    content_type: str | None = None


@dataclass(frozen=True, slots=True)
class Subresource:
    """A script, or data that a script requested."""

    url: str
    body: bytes = field(repr=False)
    content_type: str | None
    #: The Access-Control-Allow-Origin header.
    allowed_origin: str | None
    #: All the reply's headers, by lower-case name.
    headers: Mapping[str, str] = field(default_factory=dict)


class Fetcher(Protocol):
    """Fetches the pages and files of one site. Each `fetch` method raises `FetchError` if it fails."""

    settings: Settings

    async def fetch(
        self,
        url: str,
        known: Mapping[str, Version] = NOTHING_KNOWN,
        may_follow: Callable[[str], bool] = lambda target: True,
        *,
        any_type: bool = False,
    ) -> Response:
        """Return the page at `url`, following the redirects that `may_follow` accepts.

        A URL in `known` is requested conditionally. `any_type` accepts text that is not declared as HTML, because
        servers send .bib files with all kinds of Content-Type.
        """

    async def fetch_bytes(self, url: str, limit: int, may_follow: Callable[[str], bool]) -> bytes:
        """Return the first `limit` bytes of a file of any type."""

    async def fetch_subresource(
        self, url: str, headers: Mapping[str, str], on_chunk: Callable[[int], None]
    ) -> Subresource:
        """Fetch a file for a page in a browser. `on_chunk` gets the size of each chunk, and may raise to stop."""

    async def robots(self, url: str) -> Robots:
        """Return the robots.txt that applies to a URL."""

    def may_look_up(self, url: str) -> bool:
        """Return False if the URL's host is off limits, so that links to it can be skipped without a request."""
