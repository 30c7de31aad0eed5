"""The ways in which each user can be reached."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pubwatch.errors import InputError
from pubwatch.service.delivery.message import Message
from pubwatch.service.delivery.smtp import MAIL, mailbox
from pubwatch.service.models import User
from pubwatch.settings import Settings

if TYPE_CHECKING:
    from pubwatch.service.delivery.services import Service


class Channel(Protocol):
    @property
    def key(self) -> str:
        """Its name in the outbox."""

    def send(self, message: Message, on_accepted: Callable[[], object] = ...) -> None:
        """Call `on_accepted` the moment that the other side has the message, or raise a `DeliveryError`."""


class Channels:
    """What the operator has set up."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._services = _services(settings.notify_config) if settings.notify_config else []

    def of(self, user: User) -> dict[str, Channel]:
        """The user's mailbox, and the services tagged with their name. Untagged ones are the first user's."""
        found: list[Channel] = [box] if (box := mailbox(user.email, self._settings)) else []
        for service in self._services:
            names = service.user_names
            if user.username.lower() in names or not (names or User.objects.filter(id__lt=user.id).exists()):
                found.append(service)
        return {channel.key: channel for channel in found}

    def wanted_by(self, user: User) -> set[str]:
        """The keys of the channels for which news is put by.

        A user who has had mail still wants it when someone runs a check from a shell that lacks the mail settings.
        """
        if user.frequency == User.Frequency.NEVER or not user.is_active:
            return set()
        keys = set(self.of(user))
        if user.email and MAIL not in keys and user.digests.filter(channel=MAIL).exists():
            keys.add(MAIL)
        return keys


def _services(path: Path) -> list["Service"]:
    try:
        from pubwatch.service.delivery.services import configured
    except ModuleNotFoundError:
        raise InputError("PUBWATCH_NOTIFY_CONFIG needs Apprise: run `pip install 'pubwatch[notify]'`.") from None
    return configured(path)
