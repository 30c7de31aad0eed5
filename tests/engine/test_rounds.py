import threading
import time
from dataclasses import replace
from itertools import pairwise

import pytest

from pubwatch.engine import open_engine
from pubwatch.scan import Site, scan_sites
from pubwatch.scan.results import ScanJob
from pubwatch.scan.scheduler import Scheduler
from pubwatch.scan.sites import ScanOrder
from pubwatch.service.accounts import users
from pubwatch.service.checks import rounds
from pubwatch.service.db import database
from pubwatch.service.db.leases import active_names
from pubwatch.service.sites import subscriptions
from tests.engine.conftest import local_workers
from tests.lab import NEW, OLD, TITLES, home_page, lab, list_page
from tests.stored import list_entries


def scans(settings, urls):
    with open_engine(settings, 2) as engine:
        orders = [ScanOrder(ScanJob(Site(url), (), True)) for url in urls]
        batches = Scheduler(engine, settings, one_off=False, on_page=None).run([orders])
        return {scan.site.url: scan for batch in batches for scan in batch}


def answering(html, before):
    def answer(handler):
        before()
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n" + html.encode())

    return answer


def test_a_round_on_workers_equals_one_here_although_a_worker_is_killed(two_workers, settings, serve, monkeypatch):
    spread_out, kill = two_workers
    monkeypatch.setattr("pubwatch.service.checks.orders.HOSTS_PER_BATCH", 2)
    first_to_ask, killed = threading.Lock(), threading.Event()

    def kill_once():
        if first_to_ask.acquire(blocking=False):
            kill()
            killed.set()
        killed.wait()

    def check(settings):
        outcomes = sorted(rounds.check(rounds.due_sites(everything=True), settings), key=lambda each: each.site.id)
        return [[(event.kind, event.citation and event.citation.title) for event in each.events] for each in outcomes]

    def two_rounds(settings, before_answer):
        sites = [serve(lab()) for _ in range(4)] + [serve({"/": 404})]
        with database.open_database(settings):
            user = users.get_operator()
            for site in sites:
                subscriptions.follow(user, site.url(), Site(site.url()))
            first = check(settings)
            for site in sites:
                site.pages["/papers.html"] = answering(list_page(TITLES), before_answer)
            second = check(settings)
            assert active_names(settings.home) == set()
            titles = {entry.citation.title for entry in list_entries(user)}
            for site in sites:
                subscriptions.unfollow(user, site.url())
            return first, second, titles

    here = two_rounds(settings, lambda: None)
    assert here == ([[]] * 4 + [[("failing", None)]], [[("new", NEW)]] * 4 + [[]], set(TITLES))
    assert two_rounds(spread_out, kill_once) == here
    assert killed.is_set()


def test_a_host_that_sites_hop_or_redirect_to_keeps_its_pace(two_workers, serve):
    settings, times = replace(two_workers[0], delay=0.15), []
    paths = ("/robots.txt", "/own/", "/a.html", "/b.html", "/c/")
    shared = serve({path: answering(list_page(OLD), lambda: times.append(time.monotonic())) for path in paths})
    hopping = [serve({"/": home_page(shared.url(path))}) for path in ("/a.html", "/b.html")]
    moved = serve({"/": shared.redirect(shared.url("/c/"))})
    urls = [shared.url("/own/"), *(site.url() for site in (*hopping, moved))]
    found = scans(settings, urls)
    assert set(shared.paths) == set(paths[1:])
    assert min(later - earlier for earlier, later in pairwise(times)) >= settings.delay
    here = scan_sites([(Site(url), ()) for url in urls], replace(settings, delay=0), one_off=False)
    assert found == {scan.site.url: scan for scan in here}
    assert {len(scan.citations) for scan in found.values()} == {len(OLD)}


@pytest.mark.parametrize("two_workers", ["processes"], indirect=True)
def test_a_site_that_leads_over_many_hosts_is_scanned_in_the_end(two_workers, serve):
    url = serve({"/": list_page(OLD)}).url()
    for _ in range(5):
        site = serve()
        site.pages["/"], url = site.redirect(url), site.url()
    assert len(scans(two_workers[0], [url])[url].citations) == len(OLD)


@pytest.mark.parametrize("two_workers", ["processes"], indirect=True)
def test_a_site_that_kills_its_worker_twice_fails_alone(two_workers, serve):
    def kill_the_asker(handler):
        for worker in local_workers():
            if any(each.laddr == handler.client_address for each in worker.net_connections()):
                worker.kill()

    host = serve({"/~a/": list_page(OLD), "/~b/": kill_the_asker, "/~c/": list_page(OLD)})
    urls = [*map(host.url, host.pages), *(serve(lab()).url() for _ in range(3))]
    errors = {url: scan.error for url, scan in scans(two_workers[0], urls).items()}
    assert errors == dict.fromkeys(urls) | {urls[1]: f"{urls[1]} could not be read: its worker process died twice."}


def test_a_task_that_runs_out_of_time_passes_its_sites_and_robots_txt_on(two_workers, serve, monkeypatch):
    monkeypatch.setattr("pubwatch.scan.scheduler.TASK_SECONDS", 0)
    host = serve({f"/~{name}/": list_page(OLD) for name in "abc"})
    urls = list(map(host.url, host.pages))
    found = scans(two_workers[0], urls)
    assert [(url, len(scan.citations)) for url, scan in found.items()] == [(url, len(OLD)) for url in urls]
    assert [each.path for each in host.requests].count("/robots.txt") == 1


def test_a_scan_of_many_hosts_uses_workers_and_reports_every_page(settings, serve, monkeypatch):
    monkeypatch.setattr("pubwatch.scan.sites.HOSTS_PER_WORKER", 1)
    jobs, pages = [(Site(serve(lab()).url()), ()) for _ in range(3)], []

    def note(site, page):
        pages.append((page.url, len(local_workers())))

    found = set(scan_sites(jobs, replace(settings, workers=2), one_off=True, on_page=note))
    assert found == set(scan_sites(jobs, settings, one_off=True))
    assert sorted(pages) == sorted((page.url, 2) for scan in found for page in scan.pages)
