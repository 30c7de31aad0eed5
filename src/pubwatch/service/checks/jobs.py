"""Run one crawl that a user has requested: a check or a discovery. `queue` schedules them."""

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
from pubwatch.service.display_text import pluralize
from pubwatch.service.models import Crawl, Entry, Site, Subscription
from pubwatch.service.sites import health
from pubwatch.settings import Settings

log = logging.getLogger(__name__)

State = Crawl.State
PENDING = (State.WAITING, State.RUNNING)
#: Seconds between progress updates.
PROGRESS_SECONDS = 0.5
#: The page budget of a discovery.
MAX_DEPARTMENT_PAGES = 1000


class LeaseNames(NamedTuple):
    own: str
    host: str


class CrawlProgress:
    def __init__(self, crawl: Crawl) -> None:
        self._row = _pending_row(crawl)
        self._pages, self._saved_at = 0, -math.inf

    def update(self, url: str) -> None:
        self._pages += 1
        if time.monotonic() - self._saved_at >= PROGRESS_SECONDS:
            self._saved_at = time.monotonic()
            if not self._row.update(pages=self._pages, last_page=url):
                raise Stopped  # its site or department has been removed

    def end(self, state: State, outcome: str = "") -> None:
        self._row.update(state=state, outcome=outcome, pages=self._pages, ended_at=timezone.now())


def lease_names(crawl: Crawl) -> LeaseNames:
    return LeaseNames(f"crawl {crawl.id}", Site.LEASE_PREFIX + page_key(crawl.url).host)


def check_retry_after(crawl: Crawl) -> None:
    if until := retry_after.ends_at(host := page_key(crawl.url).host):
        minutes = math.ceil((until - timezone.now()).total_seconds() / 60)
        wait = pluralize(minutes, "minute") if minutes < 120 else pluralize(math.ceil(minutes / 60), "hour")
        raise InputError(f"{host} has asked to be left alone for now: try again in {wait}.")


def run(crawl: Crawl, settings: Settings) -> None:
    """Run the crawl until it is done or fails. It goes back to waiting if another process has leased its host."""
    lease, progress = lease_names(crawl).own, CrawlProgress(crawl)
    with leased([lease], settings.home) as holder:
        if not holder.names or not _pending_row(crawl).update(state=State.RUNNING, pages=0, last_page=""):
            return
        try:
            check_retry_after(crawl)
            progress.end(*(_check if crawl.subscription_id else _discover)(crawl, settings, progress))
        except PubwatchError as error:
            progress.end(State.FAILED, str(error))
        except (Stopped, OperationalError):
            progress.end(State.WAITING)
            raise
        except Exception as error:
            log.exception("The crawl of %s failed.", crawl.url)
            progress.end(State.FAILED, f"It met a bug in pubwatch ({type(error).__name__}); please report it.")


def _pending_row(crawl: Crawl) -> QuerySet[Crawl]:
    return Crawl.objects.filter(id=crawl.id, state__in=PENDING)


def _check(crawl: Crawl, settings: Settings, progress: CrawlProgress) -> tuple[State, str]:
    family = Subscription.objects.filter(Q(id=crawl.subscription_id) | Q(part_of=crawl.subscription_id))
    site_ids = [each.site_id for each in family.select_related("site") if not retry_after.ends_at(each.site.host)]
    # A site that a round has checked while this crawl waited needs no second visit.
    sites = Site.objects.filter(id__in=site_ids).exclude(checked_at__gte=crawl.asked_at).order_by("id")
    is_skipped, failing = False, {site.id: site for site in sites.exclude(trouble="")}
    with closing(rounds.check_now(sites, settings, lambda _, page: progress.update(page.url))) as outcomes:
        for outcome in outcomes:
            is_skipped |= bool(outcome.skipped)
            if before := failing.get(outcome.site.id):
                _keep_retry(before)
    subscription = Subscription.objects.select_related("site").filter(crawls=crawl).first()
    if is_skipped or not subscription:
        return State.WAITING, ""
    if subscription.site.trouble:
        return State.FAILED, subscription.site.trouble
    lists, papers = health.count_sites([subscription])[subscription.id]
    shown = Entry.objects.filter(listings__subscription__in=family, is_hidden=False, is_doubtful=False)
    if news := shown.filter(announced_at__gte=crawl.asked_at).distinct().count():
        return State.DONE, f"Found {pluralize(news, 'new paper')}."
    if not papers and len(site_ids) == 1:
        return State.DONE, health.why_no_papers(subscription, lists)
    if len(site_ids) == 1 and not subscription.site.citations.filter(first_seen__lt=crawl.asked_at).exists():
        return State.DONE, f"Found {pluralize(papers, 'paper')} on {pluralize(lists, 'list')}."
    return State.DONE, "No new papers."


def _keep_retry(before: Site) -> None:
    """A requested check of a site that still fails uses up none of its automatic retries."""
    if before.due_at > timezone.now() and not retry_after.ends_at(before.host):
        still_failing = Site.objects.filter(id=before.id, is_moving=False).exclude(trouble="")
        still_failing.update(failures=before.failures, due_at=before.due_at)


def _discover(crawl: Crawl, settings: Settings, progress: CrawlProgress) -> tuple[State, str]:
    from pubwatch.discovery.department.surveying import survey_departments
    from pubwatch.discovery.homepages.method import Method
    from pubwatch.service.sites import departments

    with leased([lease_names(crawl).host], settings.home) as holder:
        if not holder.names:
            return State.WAITING, ""
        [survey] = survey_departments(
            [crawl.url], Method(), settings, one_off=False, max_pages=MAX_DEPARTMENT_PAGES, on_page=progress.update
        )
    with transaction.atomic():
        if not _pending_row(crawl).exists():
            raise Stopped
        _pending_row(crawl).update(department=departments.store_survey(crawl.user, survey).department)
    sure = sum(each.candidate.verdict == "homepage" for each in survey.researchers)
    unsure = len(survey.researchers) - sure
    also = f" and {pluralize(unsure, 'uncertain page')}" if unsure else ""
    sentences = [f"Found {pluralize(sure, 'researcher')}{also} in {pluralize(survey.pages, 'page')}."]
    if survey.unfollowable:
        sentences.append(f"{len(survey.unfollowable):,} more listed there cannot be followed.")
    if survey.budget_spent:
        sentences.append("The crawl stopped there, at its limit: try the page of a smaller unit.")
    if survey.failures:
        sentences.append(f"{pluralize(len(survey.failures), 'link')} could not be followed.")
        sentences.append(survey.failures[0].sentence)
    return State.DONE, " ".join(sentences)
