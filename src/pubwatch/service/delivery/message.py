"""What is sent, and how sending fails."""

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
    #: The same each time that this message is sent.
    token: uuid.UUID = field(default_factory=uuid.uuid4)
    date: datetime = field(default_factory=timezone.now)
    #: Where a POST stops the digests.
    unsubscribe: str = ""


class DeliveryError(PubwatchError):
    """A message was not accepted."""


class ChannelDownError(DeliveryError):
    """No message would have been accepted, whomever it was for."""
