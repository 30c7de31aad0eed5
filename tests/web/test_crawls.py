"""The queue of crawls that users ask for."""

import threading
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from pubwatch.errors import InputError
from pubwatch.service.checks import queue, rounds
from pubwatch.service.db.leases import leased
from pubwatch.service.models import Crawl, Event, Lease
from pubwatch.service.sites import subscriptions
from tests.lab import NEW, TITLES, lab, list_page
from tests.web.waiting import finish_crawls, until


def now(crawl):
    crawl.refresh_from_db()
    return crawl.state, crawl.outcome


@pytest.fixture
def stalling(serve):
    """`stalling()` is a site that does not answer until the test is over."""
    over = threading.Event()
    yield lambda: serve({"/": lambda _: over.wait()})
    over.set()


def test_a_check_says_what_it_found(serve, follow, settings):
    subscription = follow(site := serve(lab()))
    first = queue.request_check(subscription, settings)
    assert queue.request_check(subscription, settings) == first
    finish_crawls(settings)
    assert (*now(first), first.pages) == ("done", "Found 5 papers on 1 list.", 2)
    site.pages["/papers.html"] = list_page(TITLES)
    second = queue.request_check(subscription, settings)
    finish_crawls(settings)
    assert now(second) == ("done", "Found 1 new paper.")
    assert [(event.citation.title, event.is_printed) for event in Event.objects.all()] == [(NEW, False)]


def test_private_addresses_are_not_fetched(serve, follow, user, settings):
    site, other = serve(lab()), serve(lab())
    asked = [queue.request_check(follow(site), settings), queue.request_discovery(user, other.url(), settings)]
    finish_crawls(replace(settings, allow_private=()))
    assert [now(crawl)[0] for crawl in asked] == ["failed", "failed"]
    assert all("PUBWATCH_ALLOW_PRIVATE" in crawl.outcome for crawl in asked)
    assert site.requests == other.requests == []


def test_a_crawl_left_by_a_killed_process_is_taken_up(serve, follow, settings):
    crawl = queue.request_check(follow(serve(lab())), settings)
    Crawl.objects.update(state="running")
    finish_crawls(settings)
    assert now(crawl) == ("done", "Found 5 papers on 1 list.")


def test_a_crawl_waits_for_the_round_that_has_its_host(serve, follow, settings):
    subscription = follow(site := serve(lab()))
    held, free = queue.request_check(subscription, settings), queue.request_check(follow(serve(lab())), settings)
    with leased([subscription.site.lease], settings.home), queue.run_in_background(settings):
        until(lambda: now(free)[0] == "done")
        assert (now(held)[0], site.requests) == ("waiting", [])
    finish_crawls(settings)
    assert now(held)[0] == "done"


def test_a_site_that_a_round_checked_meanwhile_is_not_fetched_again(serve, follow, check, settings):
    crawl = queue.request_check(follow(site := serve(lab())), settings)
    check()
    site.requests.clear()
    finish_crawls(settings)
    assert (*now(crawl), site.requests) == ("done", "Found 5 papers on 1 list.", [])


def test_a_user_at_their_limit_holds_up_nobody_and_stopping_waits_for_no_server(
    serve, stalling, follow, outsider, settings
):
    first, second = (queue.request_check(follow(stalling()), settings) for _ in range(2))
    other = queue.request_check(follow(serve(lab()), outsider), settings)
    with queue.run_in_background(replace(settings, max_crawls=1)):
        until(lambda: now(other)[0] == "done")
        assert (now(first)[0], now(second)[0]) == ("running", "waiting")
    assert now(first)[0] == "waiting"
    assert not Lease.objects.exists()


def test_the_queue_is_bounded(user, outsider, dead_url, settings):
    for number in range(queue.MAX_PENDING):
        queue.request_discovery(user, f"{dead_url}{number}", settings)
    with pytest.raises(InputError, match="20 crawls waiting"):
        queue.request_discovery(user, dead_url, settings)
    queue.request_discovery(outsider, dead_url, settings)


def test_a_site_is_not_checked_twice_in_a_minute(serve, follow, check, settings):
    subscription = follow(serve(lab()))
    check()
    with pytest.raises(InputError, match="a moment ago"):
        queue.request_check(subscription, replace(settings, delay=1))


@pytest.mark.parametrize("path", ["/", "/papers.html"])
def test_retry_after_holds_even_if_the_site_is_added_anew(serve, follow, check, settings, path):
    subscription = follow(site := serve(lab()))
    site.pages[path] = site.reply(429, headers={"Retry-After": "18000"})
    check()
    subscriptions.unsubscribe(subscription)
    with pytest.raises(InputError, match="left alone for now: try again in 5 hours"):
        queue.request_check(follow(site), settings)
    assert not rounds.due_sites().exists()


def test_old_crawls_are_pruned(user, dead_url, settings):
    queue.request_discovery(user, dead_url, settings)
    Crawl.objects.update(state="failed", asked_at=timezone.now() - timedelta(days=8))
    assert [queue.request_discovery(user, dead_url, settings)] == list(Crawl.objects.all())
