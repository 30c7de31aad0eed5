"""Running one crawl that a user has asked for: a check or a discovery. Their queue is in `crawls`."""

import logging
import math
import time
from contextlib import closing
from typing import NamedTuple

from django.db import OperationalError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from pubwatch.errors import InputError, PubwatchError
from pubwatch.fetch import page_key
from pubwatch.fetch.background import Stopped
from pubwatch.service.checks import retry_after, rounds
from pubwatch.service.db.leases import leased
from pubwatch.service.models import Crawl, Event, Site, Subscription
from pubwatch.service.phrases import counted
from pubwatch.service.sites import health
from pubwatch.settings import Settings

log = logging.getLogger(__name__)

State = Crawl.State
PENDING = (State.WAITING, State.RUNNING)
#: Seconds between two notes of progress.
NOTE_EVERY = 0.5
#: The page budget of a discovery.
DEPARTMENT_PAGES = 1000


class Leases(NamedTuple):
    own: str
    host: str


class Progress:
    def __init__(self, crawl: Crawl) -> None:
        self._row = _row_of(crawl)
        self._pages, self._noted_at = 0, -math.inf

    def note(self, url: str) -> None:
        self._pages += 1
        if time.monotonic() - self._noted_at >= NOTE_EVERY:
            self._noted_at = time.monotonic()
            if not self._row.update(pages=self._pages, last_page=url):
                raise Stopped  # its site or department has been removed

    def end(self, state: State, outcome: str = "") -> None:
        self._row.update(state=state, outcome=outcome, pages=self._pages)


def leases_of(crawl: Crawl) -> Leases:
    return Leases(f"crawl {crawl.id}", Site.LEASE_PREFIX + page_key(crawl.url).host)


def respect_rest(crawl: Crawl) -> None:
    if until := retry_after.ends_at(host := page_key(crawl.url).host):
        minutes = math.ceil((until - timezone.now()).total_seconds() / 60)
        wait = counted(minutes, "minute") if minutes < 120 else counted(math.ceil(minutes / 60), "hour")
        raise InputError(f"{host} has asked to be left alone for now: try again in {wait}.")


def run(crawl: Crawl, settings: Settings) -> None:
    """It ends as done or failed, or waits again if another process has come first to its host."""
    lease, progress = leases_of(crawl).own, Progress(crawl)
    with leased([lease], settings.home) as holder:
        if not holder.names or not _row_of(crawl).update(state=State.RUNNING, pages=0, last_page=""):
            return
        try:
            respect_rest(crawl)
            progress.end(*(_check if crawl.subscription_id else _discover)(crawl, settings, progress))
        except PubwatchError as problem:
            progress.end(State.FAILED, str(problem))
        except (Stopped, OperationalError):
            progress.end(State.WAITING)
            raise
        except Exception as problem:
            log.exception("The crawl of %s failed.", crawl.url)
            progress.end(State.FAILED, f"It met a bug in pubwatch ({type(problem).__name__}); please report it.")


def _row_of(crawl: Crawl) -> QuerySet[Crawl]:
    return Crawl.objects.filter(id=crawl.id, state__in=PENDING)


def _check(crawl: Crawl, settings: Settings, progress: Progress) -> tuple[State, str]:
    family = Subscription.objects.filter(Q(id=crawl.subscription_id) | Q(part_of=crawl.subscription_id))
    awake = [each.site_id for each in family.select_related("site") if not retry_after.ends_at(each.site.host)]
    # A site that a round has checked while this crawl waited needs no second visit.
    sites = Site.objects.filter(id__in=awake).exclude(checked_at__gte=crawl.asked_at).order_by("id")
    is_skipped = False
    with closing(rounds.check_now(sites, settings, lambda _, page: progress.note(page.url))) as outcomes:
        for outcome in outcomes:
            Event.objects.filter(id__in=[event.id for event in outcome.events]).update(is_printed=True)
            is_skipped |= bool(outcome.skipped)
    if is_skipped or not (site := Site.objects.filter(subscriptions=crawl.subscription_id).first()):
        return State.WAITING, ""
    if site.trouble:
        return State.FAILED, site.trouble
    papers, lists = site.count_publications(), site.pages.exclude(index="").count()
    new = Event.objects.filter(site__in=awake, kind=Event.Kind.NEW, at__gte=crawl.asked_at)
    if news := new.values("publication").distinct().count():
        return State.DONE, f"Found {counted(news, 'new paper')}."
    if not papers and len(awake) == 1:
        return State.DONE, health.why_no_papers(site, lists)
    if len(awake) == 1 and not site.citations.filter(first_seen__lt=crawl.asked_at).exists():
        return State.DONE, f"Found {counted(papers, 'paper')} on {counted(lists, 'list')}."
    return State.DONE, "No new papers."


def _discover(crawl: Crawl, settings: Settings, progress: Progress) -> tuple[State, str]:
    from pubwatch.discovery.department.surveying import survey_departments
    from pubwatch.discovery.homepages.method import Method
    from pubwatch.service.sites import departments

    with leased([leases_of(crawl).host], settings.home) as holder:
        if not holder.names:
            return State.WAITING, ""
        [survey] = survey_departments(
            [crawl.url], Method(), settings, one_off=False, max_pages=DEPARTMENT_PAGES, on_page=progress.note
        )
    with transaction.atomic():
        if not _row_of(crawl).exists():
            raise Stopped
        _row_of(crawl).update(department=departments.record(crawl.user, survey).department)
    sure = sum(each.candidate.verdict == "homepage" for each in survey.researchers)
    unsure = len(survey.researchers) - sure
    also = f" and {counted(unsure, 'uncertain page')}" if unsure else ""
    sentences = [f"Found {counted(sure, 'researcher')}{also} in {counted(survey.pages, 'page')}."]
    if survey.budget_spent:
        sentences.append("The crawl stopped there, at its limit: try the page of a smaller unit.")
    if survey.failures:
        sentences.append(f"{counted(len(survey.failures), 'link')} could not be followed.")
        sentences.append(survey.failures[0].sentence)
    return State.DONE, " ".join(sentences)
