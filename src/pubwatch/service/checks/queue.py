"""The queue of the crawls that users ask for, and the threads that work through it. `crawling` runs each."""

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
from pubwatch.service.sites.validation import address_of
from pubwatch.settings import Settings

log = logging.getLogger(__name__)

#: How many crawls run at once for all users together, unless one user alone may run more.
THREADS = 4
#: How many crawls a user may have waiting or running.
MAX_PENDING = 20
#: A crawl is not repeated within this many of the delays between two requests: a minute, by default.
DELAYS_BETWEEN_REPEATS = 60
#: Seconds between two looks at the queue.
TICK = 0.25
KEPT_FOR = timedelta(days=7)


@transaction.atomic
def ask_check(subscription: Subscription, settings: Settings) -> Crawl:
    """Queue a check of a site and of the pages marked as its lists. If one is pending, it is that one."""
    if crawl := pending(subscription.user).filter(subscription=subscription).first():
        return crawl
    subscription.site.refresh_from_db()
    _refuse_repeat(subscription.site.checked_at, settings)
    return _queue(Crawl(user=subscription.user, subscription=subscription, url=subscription.site.url))


@transaction.atomic
def ask_discovery(user: User, url: str, settings: Settings) -> Crawl:
    """Queue the survey of a department, given its address as typed. If one is pending, it is that one."""
    from pubwatch.discovery.department.findings import page_id

    url = address_of(url)
    earlier = user.crawls.filter(subscription=None, url=url).order_by("id").last()
    if earlier and earlier.state in PENDING:
        return earlier
    _refuse_repeat(earlier.asked_at if earlier else None, settings)
    return _queue(Crawl(user=user, url=url, department=user.departments.filter(key=page_id(url)).first()))


def pending(user: User) -> QuerySet[Crawl]:
    return user.crawls.filter(state__in=PENDING).order_by("id")


@contextmanager
def working(settings: Settings) -> Iterator[None]:
    """Run the queue in the background. The crawls that the end of the block cuts short are left to the next time."""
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


def _queue(crawl: Crawl) -> Crawl:
    jobs.respect_rest(crawl)
    if pending(crawl.user).count() >= MAX_PENDING:
        raise InputError(f"You have {MAX_PENDING} crawls waiting, the limit: try again when some are done.")
    Crawl.objects.filter(asked_at__lt=timezone.now() - KEPT_FOR).exclude(state__in=PENDING).delete()
    crawl.save()
    return crawl


def _dispatch(settings: Settings, stop: threading.Event) -> None:
    threads: dict[Crawl, threading.Thread] = {}
    while not stop.wait(TICK):
        threads = {crawl: thread for crawl, thread in threads.items() if thread.is_alive()}
        # The service's chores report a database or a folder that cannot be used.
        with suppress(DatabaseError, OSError), closing(connection):
            for crawl in _ready(list(threads), settings):
                threads[crawl] = threading.Thread(target=_work, args=(crawl, settings, stop), daemon=True)
                threads[crawl].start()
    for thread in threads.values():
        thread.join()


def _ready(started: list[Crawl], settings: Settings) -> Iterator[Crawl]:
    """The oldest crawls that can start. One that is marked as running but has no lease was left by a dead process."""
    queue = list(Crawl.objects.filter(state__in=PENDING).order_by("id"))
    if set(queue) <= set(started):
        return
    taken = leases.taken(settings.home) | {name for crawl in started for name in jobs.leases_of(crawl)}
    running = Counter(crawl.user_id for crawl in queue if jobs.leases_of(crawl).own in taken)
    room = max(THREADS, settings.max_crawls) - len(started)
    for crawl in queue:
        if room > 0 and running[crawl.user_id] < settings.max_crawls and taken.isdisjoint(jobs.leases_of(crawl)):
            room -= 1
            running[crawl.user_id] += 1
            taken.update(jobs.leases_of(crawl))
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
