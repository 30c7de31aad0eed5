"""Slack, ntfy, webhooks and the like, through Apprise. Only this module needs the extra `pubwatch[notify]`."""

import hashlib
import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import apprise

from pubwatch.errors import InputError
from pubwatch.service.delivery.message import DeliveryError, Message


@dataclass(frozen=True, slots=True)
class AppriseChannel:
    """The channel for one URL in the Apprise configuration."""

    plugin: apprise.NotifyBase

    @property
    def key(self) -> str:
        """A hash of the URL without its options, so it reveals no secret and survives a change of options."""
        url: str = self.plugin.url()  # type: ignore[no-untyped-call]
        return hashlib.sha256(url.partition("?")[0].encode()).hexdigest()[:32]

    @property
    def user_names(self) -> set[str]:
        return {str(tag).lower() for tag in self.plugin.tags}

    def __str__(self) -> str:
        return str(self.plugin.service_name)

    def send(self, message: Message, on_accepted: Callable[[], object] = lambda: None) -> None:
        sender = apprise.Apprise(self.plugin)
        result = sender.notify(message.text, message.subject, body_format="text", log_level=logging.WARNING)
        if not result:
            said = next((f" ({entry.message.rstrip('.')})" for entry in result.logs()), "")
            raise DeliveryError(f"The {self} channel did not take the message{said}.")
        on_accepted()


def load_channels(path: Path) -> list[AppriseChannel]:
    if services := [AppriseChannel(plugin) for plugin in apprise.AppriseConfig(str(path)).services()]:
        return services
    raise InputError(f"{path}, which PUBWATCH_NOTIFY_CONFIG names, has no URL that Apprise can use.")
