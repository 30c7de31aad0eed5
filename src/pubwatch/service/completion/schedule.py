"""Decides which publications to look up, and when to ask about one again."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from pubwatch.citations import Citation
from pubwatch.indexes import Lookup
from pubwatch.service import models
from pubwatch.service.checks.schedule import next_check
from pubwatch.service.completion.answers import find_article, is_recent
from pubwatch.service.db.clock import TOLERANCE
from pubwatch.settings import Settings

#: The days until a recent paper that is unmatched, or a preprint, is asked about again. The last interval repeats.
GROWING_DAYS = (2, 4, 8, 16, 32)
#: The same for a preprint of an earlier year.
OLD_PREPRINT_DAYS = 90
#: The same for a matched paper, which may be retracted, and for an old paper that is unmatched.
SETTLED_DAYS = 180
#: Settled papers are spread over this many more days, so that a large first round does not recur at once.
SPREAD_DAYS = 60


def join_names(settings: Settings) -> str:
    return ",".join(sorted(settings.indexes))


def next_lookup(completion: models.Completion, citation: Citation, lookup: Lookup, settings: Settings) -> datetime:
    """Return the time of a nightly check, so that a day's updates share one digest."""
    is_unpublished = not find_article(lookup)
    if is_unpublished and is_recent(citation, completion.asked_at.date()):
        days = GROWING_DAYS[min(max(completion.attempts, 1), len(GROWING_DAYS)) - 1]
    elif is_unpublished and lookup.records:
        days = OLD_PREPRINT_DAYS
    else:
        days = SETTLED_DAYS + completion.publication_id.int % SPREAD_DAYS
    return next_check(completion.asked_at + timedelta(days=days - 1), settings, failures=0)


def list_unasked(user: models.User | None, limit: int) -> list[UUID]:
    """Return the publications that were never looked up: new papers first, and then the others by year."""
    cited = models.Citation.objects.filter(publication=OuterRef("publication"), is_set_aside=False)
    rows = _shown_entries(user).filter(Exists(cited), publication__completion=None).order_by("-rank", "id")
    return list(dict.fromkeys(rows.values_list("publication", flat=True)[:limit]))


def list_due(user: models.User | None, settings: Settings, limit: int) -> list[UUID]:
    """Return the publications to ask about again. The one asked last comes last, so none can block the others."""
    due = Q(is_stale=True) | Q(is_partial=True) | _is_outdated(settings)
    rows = _shown_completions(user).filter(due).order_by("is_partial", "asked_at")
    return list(rows.values_list("publication", flat=True)[:limit])


def is_any_partial() -> bool:
    return _shown_completions(None).filter(is_partial=True).exists()


def is_current(completion: models.Completion, settings: Settings) -> bool:
    """Return whether only a changed citation would be a reason to ask again."""
    rows = models.Completion.objects.filter(publication=completion.publication_id, is_partial=False)
    return rows.exclude(_is_outdated(settings)).exists()


def _is_outdated(settings: Settings) -> Q:
    now = timezone.now()
    return Q(due_at__lte=now) | Q(asked_at__gt=now + TOLERANCE) | ~Q(indexes=join_names(settings))


def _shown_entries(user: models.User | None) -> QuerySet[models.Entry]:
    return (user.entries if user else models.Entry.objects).filter(is_present=True, is_hidden=False)


def _shown_completions(user: models.User | None) -> QuerySet[models.Completion]:
    shown = _shown_entries(user).filter(publication=OuterRef("publication"))
    cited = models.Citation.objects.filter(publication=OuterRef("publication"), is_set_aside=False)
    return models.Completion.objects.filter(Exists(shown), Exists(cited))
