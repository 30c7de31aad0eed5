"""Collect each user's news into a digest when one is due."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from pubwatch.service.db.codec import to_json
from pubwatch.service.db.leases import is_any_leased
from pubwatch.service.delivery import compose
from pubwatch.service.delivery.channels import Channels
from pubwatch.service.folder import entries
from pubwatch.service.models import Digest, News, Site, User
from pubwatch.settings import Settings

#: When checks run in parallel, the last to finish creates the digests, unless the news has waited this long.
WAIT_FOR_OTHER_CHECKS = timedelta(hours=6)
#: An unsent digest delays the next one, so that an outage does not end in one mail for each night.
#: The delay is limited, because a spam filter may never accept the unsent digest.
WAIT_FOR_UNSENT = timedelta(days=7)
PAPER_KINDS = (News.Kind.NEW, News.Kind.PUBLISHED)


def gather(settings: Settings, channels: Channels) -> None:
    now = timezone.now()
    users = list(User.objects.filter(id__in=News.objects.filter(digest=None).values("user")).order_by("id"))
    cutoff = now - WAIT_FOR_OTHER_CHECKS if users and is_any_leased(Site.LEASE_PREFIX, settings.home) else now
    for user in users:
        is_weekly = user.frequency == User.Frequency.WEEKLY
        for channel in channels.of(user):
            _create_digest(user, channel, min(cutoff, _start_of_week(now, settings)) if is_weekly else cutoff, settings)


@transaction.atomic
def _create_digest(user: User, channel: str, cutoff: datetime, settings: Settings) -> None:
    """Create one digest of all pending news, if any of it is older than the cutoff."""
    if not User.objects.filter(id=user.id).exists():  # the user has just been removed
        return
    waiting = user.news.filter(channel=channel, digest=None)
    unsent = user.digests.filter(channel=channel, sent_at=None, created_at__gt=timezone.now() - WAIT_FOR_UNSENT)
    if not waiting.filter(at__lte=cutoff).exists() or unsent.exists():
        return
    subscriptions = {each.site_id: each for each in user.subscriptions.filter(is_paused=False).select_related("site")}
    everything = list(waiting.select_related("event__site").order_by("id"))
    wanted = [news for news in everything if news.event.site_id in subscriptions]
    if fresh := _drop_notified(_apply_corrections(wanted, user), user, channel):
        message = compose.digest_message(fresh, subscriptions, user, channel, settings)
        digest = Digest.objects.create(
            user=user,
            channel=channel,
            token=message.token,
            created_at=message.date,
            due_at=message.date,
            subject=message.subject,
            text=message.text,
            html=message.html,
        )
        News.objects.filter(id__in=[news.id for news in fresh]).update(digest=digest)
    waiting.filter(id__lte=everything[-1].id).delete()


def _apply_corrections(waiting: Sequence[News], user: User) -> list[News]:
    """Drop papers that the user has hidden or excluded, and apply their edits to the events in memory."""
    papers = [paper for news in waiting if (paper := news.event.publication_id)]
    rows = {row.publication_id: row for row in user.entries.filter(publication__in=papers)}
    listed = {
        (paper, each.row.site_id) for paper, seen in entries.site_citations(user.id, papers).items() for each in seen
    }
    kept = []
    for news in waiting:
        event = news.event
        if event.publication_id and (citation := event.citation):
            row = rows.get(event.publication_id)
            if not row or row.is_hidden or (event.publication_id, event.site_id) not in listed:
                continue
            event.data = to_json(entries.apply_edits(citation, row))
        kept.append(news)
    return kept


def _drop_notified(waiting: Sequence[News], user: User, channel: str) -> list[News]:
    """Drop papers that the user has already been notified of, from any site."""
    papers = {news.event.publication_id for news in waiting if news.kind in PAPER_KINDS}
    earlier = user.news.filter(channel=channel, digest__isnull=False, event__publication__in=papers)
    told: set[tuple[UUID | None, str]] = set(earlier.values_list("event__publication", "kind"))
    fresh = []
    for news in waiting:
        if news.kind in PAPER_KINDS:
            paper = news.event.publication_id
            if (paper, news.kind) in told or (paper, News.Kind.PUBLISHED) in told:
                continue
            told.add((paper, news.kind))
        fresh.append(news)
    return fresh


def _start_of_week(now: datetime, settings: Settings) -> datetime:
    today = now.astimezone(settings.time_zone).date()
    return datetime.combine(today - timedelta(days=today.weekday()), time(), settings.time_zone).astimezone(now.tzinfo)
