"""Send pending digests. Each is leased while it is sent, and marked as sent only after it is accepted."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from pubwatch.service.db.clock import reset_future_times
from pubwatch.service.db.leases import leased
from pubwatch.service.delivery import digests, links, outbox, parts
from pubwatch.service.delivery.channels import Channel, Channels
from pubwatch.service.delivery.message import (
    ChannelDownError,
    DeliveryError,
    Message,
    RecipientRefusedError,
    RefusedError,
    TooLongError,
)
from pubwatch.service.delivery.smtp import MAIL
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
    #: It was refused for good, and is not tried again.
    is_refused: bool = False


def send_due(settings: Settings, *, back_off: bool = False) -> Iterator[SendResult]:
    """Create the digests that are due and send all pending ones. `back_off` respects the delays of a service."""
    reset_future_times()
    settings, channels = links.with_base_url(settings), Channels(settings)
    channels.remember()
    _requeue(Digest.objects.exclude(refused_address=F("user__email")))
    now = timezone.now()
    unsent = Q(id__in=News.objects.filter(digest=None).values("user")) | Q(id__in=_pending_digests().values("user"))
    for user in User.objects.filter(unsent):
        outbox.expire(user, channels, now)
    down: dict[str, DeliveryError] = {}
    # Send older digests first, since each delays its user's next one.
    yield from _send_all(
        _pending_digests().filter(due_at__lte=now) if back_off else _pending_digests(), channels, down, settings
    )
    outbox.route(channels, now - outbox.ROUTING_DELAY if back_off else now)
    digests.gather(settings, channels)
    for _ in range(2):  # a mail that is accepted requeues those that its address refused
        yield from _send_all(_pending_digests().filter(failures=0), channels, down, settings)


def confirm_address(user: User) -> None:
    """Queue the digests again that were refused for the user's address, now that it has accepted a mail."""
    _requeue(user.digests.filter(is_recipient_refused=True))


def _requeue(candidates: QuerySet[Digest]) -> None:
    refused = candidates.filter(channel=MAIL, due_at=None, sent_at=None)
    if refused.exists():
        refused.update(due_at=timezone.now(), failures=0, refused_address="", is_recipient_refused=False)


def _pending_digests() -> QuerySet[Digest]:
    return Digest.objects.filter(due_at__isnull=False)


def _send_all(
    waiting: QuerySet[Digest], channels: Channels, down: dict[str, DeliveryError], settings: Settings
) -> Iterator[SendResult]:
    for id_ in list(waiting.order_by("id").values_list("id", flat=True)):
        with leased([f"digest {id_}"], settings.home) as holder:
            # Read again under the lease, since another process may just have sent it.
            digest = waiting.filter(id=id_).select_related("user").first() if holder.names else None
            if digest:
                channel = channels.of(digest.user).get(digest.channel)
                error = _send(digest, channel, down, settings) if channel else DeliveryError(NOT_CONFIGURED)
                if error:
                    _store_failure(digest, error)
                elif digest.channel == MAIL:
                    confirm_address(digest.user)
                yield SendResult(digest, channel, str(error or ""), isinstance(error, RefusedError))


def _send(digest: Digest, channel: Channel, down: dict[str, DeliveryError], settings: Settings) -> DeliveryError | None:
    """Send a digest and return the error, if any. Channels in `down` are skipped to avoid a second timeout."""
    if channel.key in down:
        return down[channel.key]
    try:
        _send_parts(digest, channel, links.unsubscribe_url(digest.user, channel.key, settings))
    except ChannelDownError as error:
        return down.setdefault(channel.key, error)
    except DeliveryError as error:
        return error
    return None


def _send_parts(digest: Digest, channel: Channel, unsubscribe: str) -> None:
    """Send what is left of a digest, in as many messages as the channel needs."""
    message = Message(digest.subject, digest.text, digest.html, digest.token, digest.created_at, unsubscribe)
    start, max_size = digest.sent_length, channel.max_size(digest.subject)
    while True:
        part = parts.next_part(message, start, max_size)
        end = start + len(part.text)
        try:
            channel.send(part, partial(_store_progress, digest, end))
        except TooLongError:
            if parts.size(part.text) <= parts.MIN_SIZE:
                raise
            max_size = parts.size(part.text) // 2
        else:
            if (start := end) >= len(message.text):
                return


def _store_progress(digest: Digest, sent_length: int) -> None:
    row = Digest.objects.filter(id=digest.id)
    if sent_length < len(digest.text):
        row.update(sent_length=sent_length)
    else:
        row.update(sent_at=timezone.now(), due_at=None, text="", html="", trouble="")


def _store_failure(digest: Digest, error: DeliveryError) -> None:
    """Schedule a retry, or keep a digest that was refused for good as undelivered."""
    is_refused = isinstance(error, RefusedError)
    _pending_digests().filter(id=digest.id).update(
        failures=digest.failures + 1,
        trouble=str(error),
        due_at=None if is_refused else timezone.now() + RETRY_DELAYS[min(digest.failures, len(RETRY_DELAYS) - 1)],
        refused_address=digest.user.email if is_refused else "",
        is_recipient_refused=isinstance(error, RecipientRefusedError),
    )
