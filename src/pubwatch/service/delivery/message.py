"""An outgoing message, and delivery errors."""

import uuid
from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone

from pubwatch.errors import PubwatchError


@dataclass(frozen=True, slots=True)
class Message:
    subject: str
    text: str
    html: str
    #: Identifies the message, and stays the same on retries.
    token: uuid.UUID = field(default_factory=uuid.uuid4)
    date: datetime = field(default_factory=timezone.now)
    #: The URL that unsubscribes on a POST.
    unsubscribe: str = ""


class DeliveryError(PubwatchError):
    """Raised when a message is not accepted."""


class ChannelDownError(DeliveryError):
    """Raised when a channel cannot deliver to any recipient."""


class RefusedError(DeliveryError):
    """Raised when a message is refused for good, so that sending it again would not help."""


class RecipientRefusedError(RefusedError):
    """Raised when a mail server refuses the address for good, whatever the message."""


class TooLongError(RefusedError):
    """Raised when a message is refused for its size."""
