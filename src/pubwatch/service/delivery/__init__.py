"""Notify users of the events on the sites that they follow.

A check queues news in the `outbox`, and `failure_alerts` adds the sites that keep failing. `digests` collects a user's
news into one message, which `compose` writes. `sender` passes it to the user's `channels`: `smtp` or `apprise_channel`.
"""

from pubwatch.service.delivery.channels import Channels
from pubwatch.service.delivery.sender import SendResult, send_due

__all__ = ["Channels", "SendResult", "send_due"]
