"""Whatever happens to the process, the sites and the mail server, each paper is reported exactly once."""

import os
import random
import sqlite3
import threading
import time
from collections import Counter, defaultdict
from contextlib import closing

import psycopg
import pytest

from tests.lab import NEW, OLD, TITLES, lab, list_page
from tests.service.delivery.killing import PHASES, TIMER, Check

#: After this many kills the users move on to other sites, so that the lists stay short and the checks quick.
KILLS_PER_SITE_PAIR = 25
SEED = int(os.environ.get("KILL_SEED", "1"))
OTHER_CLIENTS = """
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""
ASPECTS = ["Thermal", "Seasonal", "Episodic", "Turbulent", "Acoustic", "Regional", "Nonlinear", "Ancient", "Rapid"]
PROCESSES = ["erosion", "drainage", "melting", "fracture", "transport", "deposition", "uplift", "weathering", "creep"]
THINGS = ["moraines", "permafrost", "snowpacks", "icebergs", "fjords", "bedrock", "outwash plains", "rock glaciers"]
METHODS = ["radar", "boreholes", "satellites", "isotopes", "drones", "tree rings", "gravimetry", "lake cores"]
PLACES = ["Svalbard", "Patagonia", "Greenland", "Alaska", "Tibet", "Iceland", "Kamchatka", "the Pyrenees"]

# The only other threads are the test's servers, which the forked process does not use.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def invent_titles(rng):
    """Titles of which no two share more than three of their five parts."""
    seen = []
    while True:
        parts = [rng.choice(words) for words in (ASPECTS, PROCESSES, THINGS, METHODS, PLACES)]
        if all(len(set(parts) & other) <= 3 for other in seen):
            seen.append(set(parts))
            yield "{} {} of {} observed with {} in {}".format(*parts)


def whole(titles):
    return list_page(titles, below="</body></html>")


def truncated(html, length):
    """The first bytes of a page, under the whole page's Content-Length."""

    def answer(handler):
        handler.send_response(200)
        handler.send_header("Content-Type", "text/html")
        handler.send_header("Content-Length", str(len(html)))
        handler.end_headers()
        handler.wfile.write(html[:length].encode())

    return answer


def bad_response(html, rng):
    length = rng.randrange(len(html))
    return rng.choice([500, 404, "", html[:length], html[:length], truncated(html, length)])


@pytest.fixture
def query(tmp_path, pytestconfig):
    """Run a statement on a connection of its own, since none may be open during a fork."""

    def on_sqlite(sql):
        with closing(sqlite3.connect(tmp_path / "home/pubwatch.sqlite3")) as database, database:
            return database.execute(sql).fetchall()

    def on_postgres(sql):
        with psycopg.connect(os.environ["PUBWATCH_DATABASE_URL"], autocommit=True) as database:
            while database.execute(OTHER_CLIENTS).fetchall():  # a killed check's commit may still be under way
                time.sleep(0.005)
            cursor = database.execute(sql)
            return cursor.fetchall() if cursor.description else []

    return on_postgres if pytestconfig.getoption("--postgres") else on_sqlite


class Audience:
    """Records what was printed and mailed, and which repeats a kill excuses."""

    def __init__(self, smtp, query):
        self.smtp, self.query = smtp, query
        self.printed, self.excused_lines = Counter(), Counter()
        self.mails, self.excused_mails = defaultdict(list), Counter()

    def record(self, events, was_killed):
        new = [(event["site"], event["title"]) for event in events if event["event"] == "new"]
        self.printed.update(new)
        mails = self.smtp.take()
        for mail in mails:
            self.mails[mail["Message-ID"]].append((mail["To"], mail.get_body(("plain",)).get_content()))
        if was_killed:  # only what it sent, and died before marking, may be repeated
            unmarked = self.query(
                "SELECT url, data ->> 'title' FROM service_event "
                "JOIN service_site ON site_id = service_site.id WHERE kind = 'new' AND NOT is_printed"
            )
            self.excused_lines.update(set(new) & set(unmarked))
            unsent = {
                str(token).replace("-", "")
                for (token,) in self.query("SELECT token FROM service_digest WHERE sent_at IS NULL")
            }
            self.excused_mails.update(mail["Message-ID"] for mail in mails if mail["Message-ID"][1:33] in unsent)

    def titles_mailed_to(self, address):
        texts = (copies[0][1] for copies in self.mails.values() if copies[0][0] == address)
        lines = (line for text in texts for line in text.partition("== Sites that")[0].splitlines())
        return Counter(line[2:] for line in lines if line.startswith("* "))


def test_no_paper_is_lost_or_reported_twice_when_checks_are_killed(smtp, serve, run, query, tmp_path, pytestconfig):
    total = pytestconfig.getoption("--kills")
    rng = random.Random(SEED)
    titles = invent_titles(rng)
    for name in ("ada", "bo"):
        run("user", "add", name, "--email", f"{name}@example.org")
    lists, added, added_for_bo, kills = {}, [], [], Counter()
    audience = Audience(smtp, query)

    def move_on():
        for site in lists:
            run("remove", site.url())
        if lists:
            run("remove", next(iter(lists)).url(), "--user", "bo")
        lists.clear()
        lists.update({serve({"/": whole(OLD)}): list(OLD) for _ in range(2)})
        run("add", *(site.url() for site in lists))
        run("add", next(iter(lists)).url(), "--user", "bo")
        run("check")

    def publish():
        title = next(titles)
        for site in rng.sample(list(lists), rng.choice([1] * 7 + [2])):
            lists[site].insert(rng.choice([0, len(lists[site])]), title)
            added.append((site.url(), title))
        if title in next(iter(lists.values())):
            added_for_bo.append(title)

    def is_idle():
        """Whether all has been mailed, so that a check would have little work to be killed at."""
        return len(audience.titles_mailed_to("ada@example.org")) == len({title for _, title in added})

    def check(error_rate=0.0, **death):
        for site, listed in lists.items():
            html = whole(listed)
            site.pages["/"] = bad_response(html, rng) if rng.random() < error_rate else html
        smtp.answer = rng.choice(["451 Try later", "hang up"]) if rng.random() < error_rate else None
        events = (process := Check(tmp_path / "check", **death)).wait()
        smtp.settle()
        audience.record(events, process.was_killed)
        return process

    phases = sorted(set(PHASES.values()))
    min_kills = max(1, total // 60)

    def missing_phases():
        return [phase for phase in (*phases, TIMER) if kills[phase] < min_kills]

    while kills.total() < total:
        goal = min(total, kills.total() + KILLS_PER_SITE_PAIR)
        move_on()
        publish()
        measured = check()
        for _ in range(20 * KILLS_PER_SITE_PAIR):  # a check may end before its planned kill
            if kills.total() >= goal and not missing_phases():
                break
            phase = rng.choice(missing_phases() or [*phases, "recording", "sending", TIMER])
            if is_idle() or phase == "printing":
                publish()
            if phase == TIMER:
                process = check(error_rate=0.2, seconds=measured.seconds * rng.random() ** 2)
            elif phase == "marking" and not audience.excused_mails:  # just after the server accepts a mail
                process = check(step=(phase, 1))
            else:
                process = check(error_rate=0.2, step=(phase, rng.randint(1, measured.steps[phase])))
            if process.was_killed:
                kills[process.phase] += 1
        assert kills.total() >= goal
        check()

    assert missing_phases() == []
    assert audience.excused_mails, "no kill fell between a mail's acceptance and its commit"
    assert audience.printed - audience.excused_lines == Counter(added)
    assert audience.titles_mailed_to("ada@example.org") == Counter({title for _, title in added})
    assert audience.titles_mailed_to("bo@example.org") == Counter(added_for_bo)
    for message_id, copies in audience.mails.items():
        assert copies == copies[:1] * (1 + audience.excused_mails[message_id])
    assert query("SELECT count(*) FROM service_event WHERE kind = 'new'") == [(len(added),)]
    assert query("SELECT * FROM service_lease") == []
    if not pytestconfig.getoption("--postgres"):
        assert (query("PRAGMA integrity_check"), query("PRAGMA foreign_key_check")) == ([("ok",)], [])
    print(f"{dict(kills)}; {len(added)} additions; {len(audience.mails)} mails;", end=" ")
    print(f"{audience.excused_mails.total()} repeated mails; {audience.excused_lines.total()} repeated lines")


def test_a_check_leaves_alone_the_site_and_the_digest_that_another_is_busy_with(smtp, watch, run, tmp_path):
    site = watch(pages={"/": list_page(OLD)})
    arrived, go_on = threading.Semaphore(0), threading.Semaphore(0)

    def pause():
        arrived.release()
        go_on.acquire(timeout=30)

    def slow_page(handler):
        pause()
        truncated(html := list_page(TITLES), len(html))(handler)

    site.pages["/"], smtp.on_mail = slow_page, pause
    site.requests.clear()
    first = Check(tmp_path / "first")
    assert arrived.acquire(timeout=30)
    assert "another check is visiting" in run("check", "--all").err
    go_on.release()
    assert arrived.acquire(timeout=30)
    assert "digest" not in run("check").err
    go_on.release()
    assert [event["title"] for event in first.wait()] == [NEW]
    assert site.paths.count("/") == len(smtp.take()) == 1


def test_checks_that_start_together_share_the_work_and_send_one_digest(smtp, watch, query, tmp_path):
    sites = [watch() for _ in range(4)]
    for site in sites:
        site.pages |= lab(TITLES)
        site.requests.clear()
    query("UPDATE service_site SET due_at = '2000-01-01 00:00:00'")
    checks = [Check(tmp_path / f"check{number}", everything=False) for number in range(3)]
    assert sorted(event["site"] for check in checks for event in check.wait()) == sorted(site.url() for site in sites)
    assert [site.paths.count("/papers.html") for site in sites] == [1] * 4
    assert len(smtp.take()) == 1
