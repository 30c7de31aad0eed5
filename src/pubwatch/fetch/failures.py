"""Each way in which a request fails, as one sentence that a user can act on."""

import math
from typing import NamedTuple

from pubwatch.errors import FetchError


class Failure(NamedTuple):
    """An inner page that could not be fetched."""

    url: str
    sentence: str
    #: The server said that there is no such page (404 or 410).
    gone: bool


class StatusError(FetchError):
    """The server answered, but not with the page."""

    def __init__(self, url: str, status: int) -> None:
        super().__init__(url, status)
        self.url, self.status = url, status

    def __str__(self) -> str:
        other = "could not be served: its server has an error" if self.status >= 500 else "was not served"
        return f"{self.url} {STATUS_WORDS.get(self.status, other)} (HTTP {self.status})."


class UnreachableError(FetchError):
    """The server gave no answer, or half of one."""


class BusyError(FetchError):
    """The server has asked, by Retry-After, for a longer rest than is waited for."""

    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(host, seconds)
        self.host, self.seconds = host, seconds

    def __str__(self) -> str:
        return f"{self.host} is busy, and has asked to be left alone for {math.ceil(self.seconds / 60)} minutes."


class ForbiddenError(FetchError):
    """robots.txt forbids the page."""


class PrivateAddressError(FetchError):
    def __init__(self, host: str) -> None:
        super().__init__(host)
        self.host = host

    def __str__(self) -> str:
        return f"{self.host} is a private address; set PUBWATCH_ALLOW_PRIVATE=1 to allow it."


class NotFollowedError(FetchError):
    """A redirect leads where the caller does not want to go."""


class NotAPageError(FetchError):
    """What is there is a file of another kind."""

    def __init__(self, name: str, kind: str) -> None:
        super().__init__(name, kind)
        self.name, self.kind = name, kind

    def __str__(self) -> str:
        return f"{self.name} is {self.kind}, not a web page."


class BrowserError(FetchError):
    """There is no browser to load a page in, which is no fault of that page."""


def is_gone(problem: Exception) -> bool:
    return isinstance(problem, StatusError) and problem.status in (404, 410)


def is_passing(problem: FetchError) -> bool:
    """Whether the trouble is the server's rather than the page's, and may be over by the next time."""
    if isinstance(problem, StatusError):
        return problem.status >= 500 or problem.status in (408, 429)
    return isinstance(problem, UnreachableError | BusyError)


STATUS_WORDS = {
    401: "needs a login",
    403: "is closed to pubwatch: its server refuses access",
    404: "was not found",
    410: "has been removed",
    429: "was refused because of too many requests; try later, or raise PUBWATCH_DELAY",
    407: "needs a login at the proxy",
    503: "is unavailable for now",
}
