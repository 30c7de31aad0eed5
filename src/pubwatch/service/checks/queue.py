"""The queue of crawls that users request, and its worker threads. `jobs` runs each crawl."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from pubwatch.errors import InputError
from pubwatch.fetch.background import stopped_by
from pubwatch.service.checks import jobs
from pubwatch.service.checks.jobs import PENDING
from pubwatch.service.db import leases
from pubwatch.service.models import Crawl, Subscription, User
from pubwatch.settings import Settings
from pubwatch.watchlist.addresses import parse_address

log = logging.getLogger(__name__)

#: How many crawls run at once in total, unless the limit for one user is higher.
THREADS = 4
#: How many crawls a user may have waiting or running.
MAX_PENDING = 20
#: The minimum time between repeats of a crawl, as a multiple of the request delay: a minute by default.
DELAYS_BETWEEN_REPEATS = 60
#: Seconds between polls of the queue.
POLL_SECONDS = 0.25
RETENTION = timedelta(days=7)


@transaction.atomic
def request_check(subscription: Subscription, settings: Settings) -> Crawl:
    """Queue a check of a site and its marked lists, or return the one that is already pending."""
    if crawl := pending(subscription.user).filter(subscription=subscription).first():
        return crawl
    subscription.site.refresh_from_db()
    _refuse_repeat(subscription.site.checked_at, settings)
    return _enqueue(Crawl(user=subscription.user, subscription=subscription, url=subscription.site.url))


@transaction.atomic
def request_discovery(user: User, url: str, settings: Settings) -> Crawl:
    """Queue a survey of the department at `url`, or return the one that is already pending."""
    from pubwatch.discovery.department.findings import page_id

    url = parse_address(url).canonical
    earlier = user.crawls.filter(subscription=None, url=url).order_by("id").last()
    if earlier and earlier.state in PENDING:
        return earlier
    _refuse_repeat(earlier.asked_at if earlier else None, settings)
    return _enqueue(Crawl(user=user, url=url, department=user.departments.filter(key=page_id(url)).first()))


def pending(user: User) -> QuerySet[Crawl]:
    return user.crawls.filter(state__in=PENDING).order_by("id")


@contextmanager
def run_in_background(settings: Settings) -> Iterator[None]:
    """Process the queue in the background. Crawls that are interrupted on exit run again at the next start."""
    stop = threading.Event()
    dispatcher = threading.Thread(target=_dispatch, args=(settings, stop), name="pubwatch-crawls", daemon=True)
    dispatcher.start()
    try:
        yield
    finally:
        stop.set()
        dispatcher.join()


def _refuse_repeat(last: datetime | None, settings: Settings) -> None:
    if last and (left := DELAYS_BETWEEN_REPEATS * settings.delay - (timezone.now() - last).total_seconds()) > 0:
        raise InputError(f"It was visited a moment ago. To spare its server, try again in {left + 1:,.0f} seconds.")


def _enqueue(crawl: Crawl) -> Crawl:
    jobs.check_retry_after(crawl)
    if pending(crawl.user).count() >= MAX_PENDING:
        raise InputError(f"You have {MAX_PENDING} crawls waiting, the limit: try again when some are done.")
    Crawl.objects.filter(asked_at__lt=timezone.now() - RETENTION).exclude(state__in=PENDING).delete()
    crawl.save()
    return crawl


def _dispatch(settings: Settings, stop: threading.Event) -> None:
    threads: dict[Crawl, threading.Thread] = {}
    while not stop.wait(POLL_SECONDS):
        threads = {crawl: thread for crawl, thread in threads.items() if thread.is_alive()}
        # The main loop of `serve` reports an unusable database or data folder.
        with suppress(DatabaseError, OSError), closing(connection):
            for crawl in _ready(list(threads), settings):
                threads[crawl] = threading.Thread(target=_work, args=(crawl, settings, stop), daemon=True)
                threads[crawl].start()
    for thread in threads.values():
        thread.join()


def _ready(started: list[Crawl], settings: Settings) -> Iterator[Crawl]:
    """Yield the oldest crawls that can start, including running ones whose process died and lost its lease."""
    queue = list(Crawl.objects.filter(state__in=PENDING).order_by("id"))
    if set(queue) <= set(started):
        return
    taken = leases.active_names(settings.home) | {name for crawl in started for name in jobs.lease_names(crawl)}
    running = Counter(crawl.user_id for crawl in queue if jobs.lease_names(crawl).own in taken)
    room = max(THREADS, settings.max_crawls) - len(started)
    for crawl in queue:
        if room > 0 and running[crawl.user_id] < settings.max_crawls and taken.isdisjoint(jobs.lease_names(crawl)):
            room -= 1
            running[crawl.user_id] += 1
            taken.update(jobs.lease_names(crawl))
            yield crawl


def _work(crawl: Crawl, settings: Settings, stop: threading.Event) -> None:
    try:
        with stopped_by(stop):
            jobs.run(crawl, settings)
    except (DatabaseError, OSError) as error:
        log.warning("The crawl of %s will be tried again: %s", crawl.url, error)
        stop.wait(10)
    finally:
        connection.close()
