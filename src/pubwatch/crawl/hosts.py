"""What is kept about each host across all the sites on it: its pace and its robots.txt."""

from dataclasses import dataclass, field

from protego import Protego


@dataclass(slots=True)
class Hosts:
    #: Seconds between two requests to one host.
    delay: float
    #: The rules of each origin, such as "https://example.org".
    robots: dict[str, Protego] = field(default_factory=dict)
    _free_at: dict[str, float] = field(default_factory=dict, init=False)

    def reserve(self, host: str, now: float) -> float:
        """Take the host's next turn, and give the seconds to wait for it."""
        host = host.removeprefix("www.")
        turn = max(now, self._free_at.get(host, now))
        self._free_at[host] = turn + self.delay
        return turn - now
