"""The notification channels of each user."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pubwatch.errors import InputError
from pubwatch.service.delivery.message import Message
from pubwatch.service.delivery.smtp import MAIL, mailbox
from pubwatch.service.models import LastSetting, User
from pubwatch.settings import Settings

if TYPE_CHECKING:
    from pubwatch.service.delivery.apprise_channel import AppriseChannel

SERVICE_KEYS = "service keys"


class Channel(Protocol):
    @property
    def key(self) -> str:
        """The channel's name in the outbox."""

    def max_size(self, subject: str) -> int | None:
        """Return the largest `parts.size` of a text with this subject, or None if no limit is known."""

    def send(self, message: Message, on_accepted: Callable[[], object] = ...) -> None:
        """Call `on_accepted` as soon as the recipient's server accepts the message, or raise `DeliveryError`."""


class Channels:
    """The channels that the operator has configured."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        #: `errors` has a sentence for each line of the Apprise configuration that cannot be used.
        self._services, self.errors = _load_services(settings.notify_config) if settings.notify_config else ([], [])

    def of(self, user: User) -> dict[str, Channel]:
        """Return the user's mailbox and the services tagged with their name. The first user gets untagged ones."""
        box = mailbox(user.email, self._settings)
        return {channel.key: channel for channel in (box, *self._services_of(user)) if channel}

    def queued_for(self, user: User) -> set[str]:
        """Return the keys of the channels for which notifications are queued.

        A check without the settings of a channel still queues for it, so that another process can send the news.
        """
        if user.frequency == User.Frequency.NEVER or not user.is_active:
            return set()
        keys = set(self.of(user)) | ({MAIL} if user.email else set())
        if not self._services or self.errors:
            keys.update((LastSetting.load(SERVICE_KEYS) or {}).get(str(user.id), ()))
        return keys

    def remember(self) -> None:
        """Store the keys of each user's services, for a check that runs without the Apprise configuration."""
        if self._services and not self.errors:
            keys = {str(user.id): [each.key for each in self._services_of(user)] for user in User.objects.all()}
            LastSetting.store(SERVICE_KEYS, keys)

    def _services_of(self, user: User) -> list["AppriseChannel"]:
        found: list[AppriseChannel] = []
        for service in self._services:
            names = service.user_names
            is_own = user.username.lower() in names or not (names or User.objects.filter(id__lt=user.id).exists())
            if is_own and all(service.url != each.url for each in found):
                found.append(replace(service, needs_options=any(service.key == each.key for each in found)))
        return found


def _load_services(path: Path) -> tuple[list["AppriseChannel"], list[str]]:
    try:
        from pubwatch.service.delivery.apprise_channel import load_channels
    except ModuleNotFoundError:
        raise InputError(
            'PUBWATCH_NOTIFY_CONFIG needs Apprise: run `pip install ".[notify]"` in a clone of pubwatch.'
        ) from None
    return load_channels(path)
