"""The notification channels of each user."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pubwatch.errors import InputError
from pubwatch.service.delivery.message import Message
from pubwatch.service.delivery.smtp import MAIL, mailbox
from pubwatch.service.models import User
from pubwatch.settings import Settings

if TYPE_CHECKING:
    from pubwatch.service.delivery.apprise_channel import AppriseChannel


class Channel(Protocol):
    @property
    def key(self) -> str:
        """The channel's name in the outbox."""

    def send(self, message: Message, on_accepted: Callable[[], object] = ...) -> None:
        """Call `on_accepted` as soon as the recipient's server accepts the message, or raise `DeliveryError`."""


class Channels:
    """The channels that the operator has configured."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._services = _load_services(settings.notify_config) if settings.notify_config else []

    def of(self, user: User) -> dict[str, Channel]:
        """Return the user's mailbox and the services tagged with their name. The first user gets untagged ones."""
        found: list[Channel] = [box] if (box := mailbox(user.email, self._settings)) else []
        for service in self._services:
            names = service.user_names
            if user.username.lower() in names or not (names or User.objects.filter(id__lt=user.id).exists()):
                found.append(service)
        return {channel.key: channel for channel in found}

    def queued_for(self, user: User) -> set[str]:
        """Return the keys of the channels for which notifications are queued.

        Mail stays on for a user who has had mail before, even if this check runs without the mail settings.
        """
        if user.frequency == User.Frequency.NEVER or not user.is_active:
            return set()
        keys = set(self.of(user))
        if user.email and MAIL not in keys and user.digests.filter(channel=MAIL).exists():
            keys.add(MAIL)
        return keys


def _load_services(path: Path) -> list["AppriseChannel"]:
    try:
        from pubwatch.service.delivery.apprise_channel import load_channels
    except ModuleNotFoundError:
        raise InputError("PUBWATCH_NOTIFY_CONFIG needs Apprise: run `pip install 'pubwatch[notify]'`.") from None
    return load_channels(path)
