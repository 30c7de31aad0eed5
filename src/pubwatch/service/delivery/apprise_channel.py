"""Slack, ntfy, webhooks and the like, through Apprise. Only this module needs the `notify` extra."""

import hashlib
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import apprise

from pubwatch.errors import InputError
from pubwatch.service.delivery import parts
from pubwatch.service.delivery.message import DeliveryError, Message, RefusedError, TooLongError

MAX_INCLUDE_DEPTH = 5
#: How Apprise logs an HTTP status: "error=413".
STATUS = re.compile(r"error=(\d{3})\b")
#: The statuses that refuse one message. Others, such as 401, 429 and 503, are about the channel and may pass.
REFUSALS = {"400": RefusedError, "413": TooLongError, "422": RefusedError}
#: What may hold a secret in Apprise's log: a URL after its scheme, or a whole line that it quotes.
SECRET = re.compile(r"(?<=://)\S+|(?<=format found ).*(?= on line)")


@dataclass(frozen=True, slots=True)
class AppriseChannel:
    """The channel for one URL in the Apprise configuration."""

    plugin: apprise.NotifyBase
    #: Another of the user's URLs differs from this one only in its options, such as "?channel=".
    needs_options: bool = False

    @property
    def key(self) -> str:
        """A hash of the URL, so it reveals no secret. Where it can, it omits the options, so that they may change."""
        return hashlib.sha256((self.url if self.needs_options else self.url.partition("?")[0]).encode()).hexdigest()[
            :32
        ]

    @property
    def url(self) -> str:
        return str(self.plugin.url())  # type: ignore[no-untyped-call]

    @property
    def user_names(self) -> set[str]:
        return {str(tag).lower() for tag in self.plugin.tags}

    def __str__(self) -> str:
        return str(self.plugin.service_name)

    def max_size(self, subject: str) -> int | None:
        """Leave room for the subject, which some services count, and a tenth for the request's other fields."""
        limit: int = self.plugin.body_maxlen
        return max(limit * 9 // 10 - parts.size(subject), limit // 4) if limit > 0 else None

    def send(self, message: Message, on_accepted: Callable[[], object] = lambda: None) -> None:
        sender = apprise.Apprise(self.plugin)
        result = sender.notify(message.text, message.subject, body_format="text", log_level=logging.WARNING)
        if not result:
            said = next((f" ({entry.message.rstrip('.')})" for entry in result.logs()), "")
            kind = REFUSALS.get(status[1], DeliveryError) if (status := STATUS.search(said)) else DeliveryError
            raise kind(f"The {self} channel did not take the message{said}.")
        on_accepted()


def load_channels(path: Path) -> tuple[list[AppriseChannel], list[str]]:
    """Return the channels of a file and of those that it includes, and a sentence for each line that is skipped."""
    with apprise.LogCapture(level=logging.WARNING, fmt="%(message)s") as log:  # type: ignore[no-untyped-call]
        plugins = apprise.AppriseConfig(str(path), recursion=MAX_INCLUDE_DEPTH).services()
        errors = [SECRET.sub("***", line).rstrip(".") for line in log.getvalue().splitlines()]
    if not plugins:
        cause = f" ({errors[0]})" if errors else ""
        raise InputError(f"{path}, which PUBWATCH_NOTIFY_CONFIG names, has no URL that Apprise can use{cause}.")
    return [AppriseChannel(plugin) for plugin in plugins], [f"A part of {path} is skipped ({e})." for e in errors]
