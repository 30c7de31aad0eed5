"""Parse and apply robots.txt, following RFC 9309."""

import re
import time
from dataclasses import dataclass, field
from typing import Self

from protego import Protego

from pubwatch.fetch.failures import ForbiddenError, UnreachableError

AGENT = "pubwatch"
#: The RFC asks for at least 500 KiB to be read, and for a copy to be kept no longer than a day.
MAX_ROBOTS_BYTES = 512 * 1024
MAX_AGE = 24 * 3600
#: The product token in "User-agent: PubWatch/1.0".
AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agent[ \t]*:[ \t]*([\w-]+).*", re.IGNORECASE | re.MULTILINE)
#: An ASCII character that Protego has escaped, other than "%" and "/": "%3F" for "?".
ESCAPED_ASCII = re.compile(r"%(?!25|2F)[2-7][0-9A-F]")


@dataclass(frozen=True, slots=True)
class Robots:
    """One robots.txt. With no rules it allows everything, like a missing file."""

    rules: Protego = field(default_factory=Protego)
    #: Why the file could not be read. Nothing is allowed then.
    error: str | None = None
    #: By the wall clock, since it may be sent to another machine.
    read_at: float = field(default_factory=time.time)

    @classmethod
    def parse(cls, body: bytes) -> Self:
        lines = body[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace").splitlines()
        if len(body) > MAX_ROBOTS_BYTES:
            lines.pop()  # "Allow: /papers", cut short, would allow everything
        rules = Protego.parse(AGENT_LINE.sub(_exact_agent, "\n".join(lines)))
        _rank_by_length(rules)
        return cls(rules)

    @property
    def is_stale(self) -> bool:
        return time.time() - self.read_at > MAX_AGE

    @property
    def crawl_delay(self) -> float:
        return self.rules.crawl_delay(AGENT) or 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self.rules.sitemaps)

    def check(self, url: str) -> None:
        """Raise `FetchError` unless the URL may be fetched."""
        if self.error:
            raise UnreachableError(self.error)
        if not self.rules.can_fetch(url, AGENT):
            raise ForbiddenError(f"{url} is closed to robots by its site's robots.txt.")


def _rank_by_length(rules: Protego) -> None:
    """Make the longest rule win. Protego measures a rule after escaping it, so "?" or "&" counts as three."""
    for group in rules._user_agents.values():
        for rule in group._rules:
            rule.value.priority = len(ESCAPED_ASCII.sub("_", rule.value._pattern))
        group.finalize_rules()


def _exact_agent(line: re.Match[str]) -> str:
    """Rewrite a User-agent line so that only our exact name matches.

    Protego would match "pub" and miss "pubwatch/1.0".
    """
    return f"User-agent: {AGENT if line[1].lower() == AGENT else 'another'}"
