"""Sending the digests that wait. Each is leased while it is sent, and marked only once it has been accepted."""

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

#: The waits after the first failure, the second, and so on. The last is repeated.
BACK_OFF = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 15, 60, 180, 360))
NOT_SET_UP = "A channel is no longer set up: see PUBWATCH_SMTP_URL and PUBWATCH_NOTIFY_CONFIG."


@dataclass(frozen=True, slots=True)
class Attempt:
    digest: Digest
    #: None if it is no longer set up.
    channel: Channel | None
    #: Why it was not accepted, or empty.
    trouble: str = ""


def send_due(settings: Settings, *, back_off: bool = False) -> Iterator[Attempt]:
    """Make the digests that are due and try all that wait. With `back_off`, a failed one is left until its time."""
    channels, now = Channels(settings), timezone.now()
    unsent = Q(id__in=News.objects.filter(digest=None).values("user")) | Q(id__in=_waiting().values("user"))
    for user in User.objects.filter(unsent):
        outbox.expire(user, channels, now)
    down: dict[str, str] = {}
    # What was left over goes first, since it holds back its user's next digest.
    yield from _send_all(_waiting().filter(due_at__lte=now) if back_off else _waiting(), channels, down, settings)
    digests.gather(settings, channels)
    yield from _send_all(_waiting().filter(failures=0), channels, down, settings)


def _waiting() -> QuerySet[Digest]:
    return Digest.objects.filter(due_at__isnull=False)


def _send_all(
    waiting: QuerySet[Digest], channels: Channels, down: dict[str, str], settings: Settings
) -> Iterator[Attempt]:
    for id_ in list(waiting.order_by("id").values_list("id", flat=True)):
        with leased([f"digest {id_}"], settings.home) as holder:
            # Read again under the lease, since another process may just have sent it.
            digest = waiting.filter(id=id_).select_related("user").first() if holder.names else None
            if digest:
                channel = channels.of(digest.user).get(digest.channel)
                if trouble := _send(digest, channel, down, settings) if channel else NOT_SET_UP:
                    _put_off(digest, trouble)
                yield Attempt(digest, channel, trouble)


def _send(digest: Digest, channel: Channel, down: dict[str, str], settings: Settings) -> str:
    """Why it failed, if it did. `down` has the channels known to be down, so that no timeout is waited for twice."""
    if channel.key in down:
        return down[channel.key]
    row = Digest.objects.filter(id=digest.id)
    unsubscribe = links.unsubscribe(digest.user, channel.key, settings)
    message = Message(digest.subject, digest.text, digest.html, digest.token, digest.created_at, unsubscribe)
    try:
        channel.send(message, lambda: row.update(sent_at=timezone.now(), due_at=None, text="", html="", trouble=""))
    except ChannelDownError as error:
        return down.setdefault(channel.key, str(error))
    except DeliveryError as error:
        return str(error)
    return ""


def _put_off(digest: Digest, trouble: str) -> None:
    due_at = timezone.now() + BACK_OFF[min(digest.failures, len(BACK_OFF) - 1)]
    _waiting().filter(id=digest.id).update(failures=digest.failures + 1, trouble=trouble, due_at=due_at)
