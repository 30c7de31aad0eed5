"""Send pending digests. Each is leased while it is sent, and marked as sent only after it is accepted."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from pubwatch.service.db.leases import leased
from pubwatch.service.delivery import digests, links, outbox
from pubwatch.service.delivery.channels import Channel, Channels
from pubwatch.service.delivery.message import ChannelDownError, DeliveryError, Message
from pubwatch.service.models import Digest, News, User
from pubwatch.settings import Settings

#: The retry delays after the first failure, the second, and so on. The last one repeats.
RETRY_DELAYS = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 15, 60, 180, 360))
NOT_CONFIGURED = "A channel is no longer set up: see PUBWATCH_SMTP_URL and PUBWATCH_NOTIFY_CONFIG."


@dataclass(frozen=True, slots=True)
class SendResult:
    digest: Digest
    #: None if the channel is no longer configured.
    channel: Channel | None
    #: The error message, or "" if the digest was accepted.
    trouble: str = ""


def send_due(settings: Settings, *, back_off: bool = False) -> Iterator[SendResult]:
    """Create the digests that are due and send all pending ones. `back_off` respects the delays of a service."""
    channels, now = Channels(settings), timezone.now()
    unsent = Q(id__in=News.objects.filter(digest=None).values("user")) | Q(id__in=_pending_digests().values("user"))
    for user in User.objects.filter(unsent):
        outbox.expire(user, channels, now)
    down: dict[str, str] = {}
    # Send older digests first, since each delays its user's next one.
    yield from _send_all(
        _pending_digests().filter(due_at__lte=now) if back_off else _pending_digests(), channels, down, settings
    )
    outbox.route(channels, now - outbox.ROUTING_DELAY if back_off else now)
    digests.gather(settings, channels)
    yield from _send_all(_pending_digests().filter(failures=0), channels, down, settings)


def _pending_digests() -> QuerySet[Digest]:
    return Digest.objects.filter(due_at__isnull=False)


def _send_all(
    waiting: QuerySet[Digest], channels: Channels, down: dict[str, str], settings: Settings
) -> Iterator[SendResult]:
    for id_ in list(waiting.order_by("id").values_list("id", flat=True)):
        with leased([f"digest {id_}"], settings.home) as holder:
            # Read again under the lease, since another process may just have sent it.
            digest = waiting.filter(id=id_).select_related("user").first() if holder.names else None
            if digest:
                channel = channels.of(digest.user).get(digest.channel)
                if error := _send(digest, channel, down, settings) if channel else NOT_CONFIGURED:
                    _schedule_retry(digest, error)
                yield SendResult(digest, channel, error)


def _send(digest: Digest, channel: Channel, down: dict[str, str], settings: Settings) -> str:
    """Send a digest and return the error, or "". Channels in `down` are skipped to avoid a second timeout."""
    if channel.key in down:
        return down[channel.key]
    row = Digest.objects.filter(id=digest.id)
    unsubscribe = links.unsubscribe_url(digest.user, channel.key, settings)
    message = Message(digest.subject, digest.text, digest.html, digest.token, digest.created_at, unsubscribe)
    try:
        channel.send(message, lambda: row.update(sent_at=timezone.now(), due_at=None, text="", html="", trouble=""))
    except ChannelDownError as error:
        return down.setdefault(channel.key, str(error))
    except DeliveryError as error:
        return str(error)
    return ""


def _schedule_retry(digest: Digest, error: str) -> None:
    due_at = timezone.now() + RETRY_DELAYS[min(digest.failures, len(RETRY_DELAYS) - 1)]
    _pending_digests().filter(id=digest.id).update(failures=digest.failures + 1, trouble=error, due_at=due_at)
