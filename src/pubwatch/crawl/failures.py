"""Each way in which a request fails, as one sentence that a user can act on."""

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

    @property
    def gone(self) -> bool:
        return self.status in (404, 410)

    def __str__(self) -> str:
        other = "could not be served: its server has an error" if self.status >= 500 else "was not served"
        return f"{self.url} {STATUS_WORDS.get(self.status, other)} (HTTP {self.status})."


class NotAPageError(FetchError):
    """What is there is a file of another kind."""

    def __init__(self, name: str, kind: str) -> None:
        super().__init__(name, kind)
        self.name, self.kind = name, kind

    def __str__(self) -> str:
        return f"{self.name} is {self.kind}, not a web page."


STATUS_WORDS = {
    401: "needs a login",
    403: "is closed to pubwatch: its server refuses access",
    404: "was not found",
    410: "has been removed",
    429: "was refused because of too many requests; try later, or raise PUBWATCH_DELAY",
    503: "is unavailable for now",
}
