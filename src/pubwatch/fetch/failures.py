"""The errors that a request can raise. Each message is one sentence that a user can act on."""

import math
from typing import NamedTuple

from pubwatch.errors import FetchError


class Failure(NamedTuple):
    """An inner page that could not be fetched."""

    url: str
    sentence: str
    #: True if the server answered 404 or 410.
    gone: bool


class StatusError(FetchError):
    """Raised when the server answers with a status other than success."""

    def __init__(self, url: str, status: int) -> None:
        super().__init__(url, status)
        self.url, self.status = url, status

    def __str__(self) -> str:
        other = "could not be served: its server has an error" if self.status >= 500 else "was not served"
        return f"{self.url} {STATUS_WORDS.get(self.status, other)} (HTTP {self.status})."


class UnreachableError(FetchError):
    """Raised when the server does not answer, or its answer is incomplete."""


class BusyError(FetchError):
    """Raised when Retry-After asks for a longer delay than pubwatch waits for."""

    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(host, seconds)
        self.host, self.seconds = host, seconds

    def __str__(self) -> str:
        return f"{self.host} is busy, and has asked to be left alone for {math.ceil(self.seconds / 60)} minutes."


class ForbiddenError(FetchError):
    """Raised when robots.txt disallows the page."""


class PrivateAddressError(FetchError):
    def __init__(self, host: str) -> None:
        super().__init__(host)
        self.host = host

    def __str__(self) -> str:
        return f"{self.host} is a private address; set PUBWATCH_ALLOW_PRIVATE=1 to allow it."


class NotFollowedError(FetchError):
    """Raised when the caller's `may_follow` rejects a redirect."""


class NotAPageError(FetchError):
    """Raised when the content is not a web page."""

    def __init__(self, name: str, kind: str) -> None:
        super().__init__(name, kind)
        self.name, self.kind = name, kind

    def __str__(self) -> str:
        return f"{self.name} is {self.kind}, not a web page."


class BrowserError(FetchError):
    """Raised when no browser is available. The page itself is not at fault."""


def is_gone(error: Exception) -> bool:
    return isinstance(error, StatusError) and error.status in (404, 410)


def is_transient(error: FetchError) -> bool:
    """Return whether the error concerns the server rather than the page, so that a later attempt may succeed."""
    if isinstance(error, StatusError):
        return error.status >= 500 or error.status in (408, 429)
    return isinstance(error, UnreachableError | BusyError)


STATUS_WORDS = {
    401: "needs a login",
    403: "is closed to pubwatch: its server refuses access",
    404: "was not found",
    410: "has been removed",
    429: "was refused because of too many requests; try later, or raise PUBWATCH_DELAY",
    407: "needs a login at the proxy",
    503: "is unavailable for now",
}
