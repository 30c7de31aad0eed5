"""`serve`, run as a real process."""

import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from urllib.request import urlopen

import pytest

from tests.index_servers import IndexServers, Work
from tests.lab import NEW, TITLES, lab
from tests.service.delivery.conftest import MailServer

#: The real command, with a shorter poll interval and a shorter timeout for a locked database.
PROGRAM = """
from pubwatch.cli import main
from pubwatch.cli.commands import serve
from pubwatch.service.db import database
serve.POLL_SECONDS, database.SQLITE_OPTIONS["timeout"] = 0.05, 2
raise SystemExit(main(["serve", "--port", "0"]))
"""


class Service:
    def __init__(self):
        self.process = subprocess.Popen([sys.executable, "-c", PROGRAM], stderr=subprocess.PIPE, text=True)
        self.watchdog = threading.Timer(90, self.process.kill)
        self.watchdog.start()
        self.log = []

    def wait_for(self, words):
        for line in self.process.stderr:
            self.log.append(line)
            if words in line:
                return line
        pytest.fail(f"No {words!r} in {self.log}")

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        self.wait_for("Stopped.")
        return self.process.wait()


@pytest.fixture
def start(own_environment, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "1")
    services = []

    def start_service():
        services.append(Service())
        return services[-1]

    yield start_service
    for service in services:
        service.watchdog.cancel()
        service.process.kill()
        service.process.communicate()


@pytest.fixture
def database(run, tmp_path):
    run("sites")
    with closing(sqlite3.connect(tmp_path / "home/pubwatch.sqlite3", isolation_level=None, timeout=60)) as connection:
        yield connection


def test_an_added_site_is_checked_and_missed_nights_are_made_up_once(start, run, serve, database):
    site, service = serve(lab()), start()
    service.wait_for("every day at 03:00")
    run("add", site.url())
    service.wait_for("Checked 1 site: no new papers.")
    site.pages |= lab(TITLES)
    database.execute("UPDATE service_site SET due_at = '2001-01-01 03:00:00'")
    service.wait_for("Checked 1 site: 1 new paper.")
    assert NEW in run("check").out
    assert run("check").out == ""
    assert service.stop() == 0
    assert sum("Checked" in line for line in service.log) == 2
    assert NEW in run("papers").out


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_check_leaves_a_site_to_serve_which_frees_it_when_stopped(start, run, serve, number):
    asked = threading.Event()
    site = serve({"/": lambda handler: (asked.set(), handler.rfile.read(1))})
    run("add", site.url())
    service = start()
    assert asked.wait(60)
    assert "was not checked" in run("check").err
    assert site.paths == ["/"]
    assert service.stop(number) == 0
    assert not any("Traceback" in line for line in service.log)
    site.pages |= lab()
    assert "found 5 publications" in run("check").err


def test_a_locked_database_fails_a_round_and_not_the_service(start, run, serve, database):
    run("add", serve(lab()).url())
    database.execute("BEGIN IMMEDIATE")
    service = start()
    assert "another program holds it" in service.wait_for("error: The round of checks failed")
    database.execute("ROLLBACK")
    service.wait_for("Checked 1 site")
    assert sum("checks failed" in line for line in service.log) == 1


def test_a_digest_is_tried_again_between_rounds_and_finished_before_a_stop(
    start, run, serve, database, monkeypatch, request
):
    smtp, site = MailServer(), serve(lab())
    request.addfinalizer(smtp.stop)
    monkeypatch.setenv("PUBWATCH_SMTP_URL", f"smtp://{smtp.host}")
    run("user", "set", "--email", "ada@example.org")
    run("add", site.url())
    run("check")
    site.pages |= lab(TITLES)
    database.execute("UPDATE service_site SET due_at = '2001-01-01 03:00:00'")
    smtp.answer, service = "451 Try again later", start()
    service.wait_for("1 digest will be tried again")
    smtp.answer, smtp.on_mail = None, service.process.terminate
    database.execute("UPDATE service_digest SET due_at = '2001-01-01 03:00:00'")
    service.wait_for("Sent 1 digest.")
    assert service.process.wait() == 0
    run("check")
    assert len(smtp.take()) == 1


def test_a_damaged_database_is_an_error_at_the_start(run, tmp_path):
    (tmp_path / "home/pubwatch.sqlite3").write_text("damaged " * 1000)
    done = run("serve", "--port", "0")
    assert done.code == 1
    assert "restore a backup" in done.err


def test_a_link_sets_the_first_password_and_is_printed_only_until_then(start, database):
    service = start()
    with urlopen(service.wait_for("one-time link").split()[-1]) as page:
        assert b"Choose a password" in page.read()
    assert service.stop() == 0
    database.execute("UPDATE service_user SET password = 'set'")
    service = start()
    service.wait_for("The web app listens at http://127.0.0.1:")
    assert service.stop() == 0
    assert not any("one-time link" in line for line in service.log)


def test_papers_are_completed_after_their_check(start, run, serve, monkeypatch):
    with IndexServers() as servers:
        servers.install(monkeypatch, "crossref")
        servers.crossref.add(
            Work("10.5555/ai.1", TITLES[0], ("Nils Berg", "Karin Moss"), 2024, "Journal of Alpine Ice")
        )
        run("add", serve(lab()).url())
        service = start()
        service.wait_for("Looked up 5 papers: 1 found.")
        assert service.stop() == 0
    assert "10.5555/ai.1" in run("papers", "--format", "bibtex").out


def test_a_silent_index_delays_neither_a_check_nor_a_stop(start, run, serve, database, monkeypatch):
    site = serve(lab())
    run("add", site.url())
    with IndexServers() as servers:
        servers.install(monkeypatch, "crossref")
        servers.crossref.fault, service = "silence", start()
        service.wait_for("Checked 1 site: no new papers.")
        while not servers.requests:
            assert service.process.poll() is None
            time.sleep(0.05)
        site.pages |= lab(TITLES)
        database.execute("UPDATE service_site SET due_at = '2001-01-01 03:00:00'")
        service.wait_for("Checked 1 site: 1 new paper.")
        assert (service.stop(), len(servers.requests)) == (0, 1)
    assert not any("Traceback" in line for line in service.log)
