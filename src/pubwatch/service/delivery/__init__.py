"""From events to the people who follow their sites.

A check puts news in the `outbox`, and `trouble` adds the sites that keep failing. `digests` gathers a user's news
into one message, which `wording` writes, and `sending` hands it to each of the user's `channels`: `smtp` or `services`.
"""

from pubwatch.service.delivery.channels import Channels
from pubwatch.service.delivery.sending import Attempt, send_due

__all__ = ["Attempt", "Channels", "send_due"]
