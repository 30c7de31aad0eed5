"""Looks up one bounded batch of publications. The next batch goes on where it stopped."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from uuid import UUID

from pubwatch.citations import Citation
from pubwatch.indexes import Indexes, Lookup
from pubwatch.service import models
from pubwatch.service.completion import answers, outages, schedule
from pubwatch.service.completion.storing import Answer, load_questions, store_answers
from pubwatch.service.db.leases import leased
from pubwatch.settings import Settings

LEASE = "completion"
MAX_PAPERS = 1000
MAX_SECONDS = 600.0
#: This many answers are stored in one transaction. A process that is killed loses no more.
PAPERS_PER_COMMIT = 20


@dataclass(slots=True)
class Summary:
    asked: int = 0
    found: int = 0
    published: int = 0
    #: The batch ended at its limit, with papers left.
    has_more: bool = False
    #: An index could not be asked.
    has_failed: bool = False
    #: One sentence for each index whose outage has just begun.
    errors: list[str] = field(default_factory=list)


def complete_batch(
    settings: Settings, user: models.User | None = None, on_progress: Callable[[int], None] | None = None
) -> Summary:
    """Look up the papers that are due, unless another process is doing so. Never call this in a transaction."""
    summary = Summary()
    if not settings.indexes or not (schedule.list_unasked(user, 1) or schedule.list_due(user, settings, 1)):
        return summary
    with leased([LEASE], settings.home) as holder:
        delayed = outages.list_delayed().intersection(settings.indexes)
        usable = tuple(name for name in settings.indexes if name not in delayed)
        if not (holder.names and usable):
            return summary
        with Indexes(replace(settings, indexes=usable)) as indexes:
            batch = _Batch(indexes, settings, delayed, summary, on_progress)
            unasked = schedule.list_unasked(user, MAX_PAPERS + 1)
            queue = [*unasked, *schedule.list_due(user, settings, MAX_PAPERS + 1)]
            for start in range(0, min(len(queue), MAX_PAPERS), PAPERS_PER_COMMIT):
                if batch.is_over or not holder.holds(LEASE):
                    break
                if answered := list(batch.ask(queue[start : min(start + PAPERS_PER_COMMIT, MAX_PAPERS)])):
                    summary.published += store_answers(answered, settings)
            summary.has_failed = bool(indexes.errors)
            summary.has_more = (len(queue) > MAX_PAPERS or batch.is_out_of_time) and not batch.failing
            summary.errors = outages.update(indexes)
    return summary


@dataclass(slots=True)
class _Batch:
    indexes: Indexes
    settings: Settings
    #: The indexes that are set, but have asked not to be sent requests yet.
    delayed: set[str]
    summary: Summary
    on_progress: Callable[[int], None] | None
    deadline: float = field(default_factory=lambda: time.monotonic() + MAX_SECONDS)

    @property
    def failing(self) -> set[str]:
        return self.delayed | set(self.indexes.errors)

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline

    @property
    def is_over(self) -> bool:
        return self.is_out_of_time or self.failing.issuperset(self.settings.indexes)

    def ask(self, publications: Sequence[UUID]) -> Iterator[Answer]:
        questions, stored = load_questions(publications), models.Completion.objects.in_bulk(publications)
        for publication in (each for each in publications if each in questions):
            citation, old = questions[publication], stored.get(publication)
            if self.is_over:
                return
            if old and self._still_holds(old, citation):
                yield Answer(publication, citation, None)
            # While an index fails, repeating a look-up that it spoiled would only burden the others.
            elif not (old and not old.is_stale and self.failing.intersection(old.lookup.failed)):
                yield Answer(publication, citation, self._look_up(citation))

    def _look_up(self, citation: Citation) -> Lookup:
        lookup = self.indexes.look_up(citation)
        self.summary.asked += bool(answers.list_records(lookup) or not lookup.failed)
        self.summary.found += bool(answers.list_records(lookup))
        if self.on_progress:
            self.on_progress(self.summary.asked)
        return replace(lookup, failed=(*lookup.failed, *sorted(self.delayed)))

    def _still_holds(self, old: models.Completion, citation: Citation) -> bool:
        """An edit is a reason to ask again, unless the paper was matched to its article, which still fits."""
        is_settled = not old.lookup.published and bool(answers.find_article(old.lookup)) and answers.fits(old, citation)
        return (is_settled or answers.is_same_question(old.asked, citation)) and schedule.is_current(old, self.settings)
