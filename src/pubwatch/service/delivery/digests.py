"""Collect each user's news into a digest when one is due."""

from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from pubwatch.service.db.leases import is_any_leased
from pubwatch.service.delivery import compose, keywords
from pubwatch.service.delivery.channels import Channels
from pubwatch.service.folder import entries, events
from pubwatch.service.folder.groups import Groups
from pubwatch.service.models import Digest, News, Site, User
from pubwatch.settings import Settings

#: When checks run in parallel, the last to finish creates the digests, unless the news has waited this long.
WAIT_FOR_OTHER_CHECKS = timedelta(hours=6)
#: An unsent digest delays the next one, so that an outage does not end in one mail for each night.
#: The delay is limited, because a spam filter may never accept the unsent digest.
WAIT_FOR_UNSENT = timedelta(days=7)
#: Doubtful items alone cause a digest at most this often.
REMINDER_INTERVAL = timedelta(days=7)
PAPER_KINDS = (News.Kind.NEW, News.Kind.PUBLISHED)


def gather(settings: Settings, channels: Channels) -> None:
    now = timezone.now()
    pending = News.objects.filter(digest=None).exclude(kind=News.Kind.OLDER)
    users = list(User.objects.filter(id__in=pending.values("user")).order_by("id"))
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
    paused = user.subscriptions.filter(is_paused=True).values("site")
    waiting = user.news.filter(channel=channel, digest=None).exclude(event__site__in=paused)
    unsent = user.digests.filter(channel=channel, due_at__isnull=False, created_at__gt=timezone.now() - WAIT_FOR_UNSENT)
    reminders = user.news.filter(channel=channel, kind=News.Kind.DOUBTFUL)
    is_reminded = reminders.filter(digest__created_at__gt=timezone.now() - REMINDER_INTERVAL).exists()
    # These kinds cause no digest, and stay queued until other news does.
    minor = (News.Kind.OLDER, News.Kind.DOUBTFUL) if is_reminded else (News.Kind.OLDER,)
    pressing = waiting.exclude(kind__in=minor)
    if not pressing.filter(at__lte=cutoff).exists() or unsent.exists():
        return
    subscriptions = {each.site_id: each for each in user.subscriptions.filter(is_paused=False).select_related("site")}
    everything = list(waiting.select_related("event__site").order_by("id"))
    wanted = [news for news in everything if news.event.site_id in subscriptions]
    papers = events.load(user, [news.event for news in wanted])
    fresh = _drop_notified([news for news in wanted if _still_holds(news, papers, user)], papers, user, channel)
    if all(news.kind in minor for news in fresh):
        waiting = pressing
    else:
        doubtful = entries.select(user, "doubtful").count()
        message = compose.digest_message(fresh, papers, doubtful, subscriptions, user, channel, settings)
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


def _still_holds(news: News, papers: Mapping[int, events.PaperEvent], user: User) -> bool:
    """Return False if the paper has none of the user's keywords, or they have hidden, excluded or confirmed it."""
    if not news.event.publication_id:
        return True
    if not (paper := papers.get(news.event_id)) or not keywords.matches(user.keywords, paper.citation):
        return False
    return paper.row.is_doubtful and not paper.row.is_hidden if news.kind == News.Kind.DOUBTFUL else paper.is_shown


def _drop_notified(
    waiting: Sequence[News], papers: Mapping[int, events.PaperEvent], user: User, channel: str
) -> list[News]:
    """Drop papers that the user has already been notified of, from any site."""
    groups = Groups(user.id)
    entry_of = {each: paper.row.id for paper in papers.values() for each in groups.publications(paper.row)}
    earlier = user.news.filter(channel=channel, digest__isnull=False, event__publication__in=entry_of)
    told = {(entry_of[publication], kind) for publication, kind in earlier.values_list("event__publication", "kind")}
    fresh = []
    for news in waiting:
        if news.kind in PAPER_KINDS:
            entry = papers[news.event_id].row.id
            if (entry, news.kind) in told or (entry, News.Kind.PUBLISHED) in told:
                continue
            told.add((entry, news.kind))
        fresh.append(news)
    return fresh


def _start_of_week(now: datetime, settings: Settings) -> datetime:
    today = now.astimezone(settings.time_zone).date()
    return datetime.combine(today - timedelta(days=today.weekday()), time(), settings.time_zone).astimezone(now.tzinfo)
