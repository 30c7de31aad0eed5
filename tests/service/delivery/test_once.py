"""Digests and `check` tell each user of a paper once, and say how many doubtful items wait."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from pubwatch.service.accounts import users
from pubwatch.service.db import database
from pubwatch.service.delivery import send_due
from pubwatch.service.folder import corrections, regrouping
from pubwatch.settings import Settings
from tests.stored import DUNES, NOTE, TIDES, add, paper, site_of


@contextmanager
def ada():
    with database.open_database(Settings.from_environment()):
        yield users.get_operator()


@pytest.fixture
def site(smtp, run):
    run("user", "add", "ada", "--email", "ada@example.org")
    with ada() as user:
        return site_of(user, name="Mara Okoro")


def test_doubtful_items_alone_send_one_mail_a_week(smtp, site, run, days_pass):
    for number, subjects in enumerate((["1 doubtful item waits"], [])):
        with ada():
            add(site, paper(f"Slides of talk {number}", 2020, confidence=0.1), "doubtful")
        assert "Slides" not in run("check").out
        assert smtp.subjects() == subjects
    days_pass(8)
    run("check")
    assert smtp.subjects() == ["2 doubtful items wait"]


def test_a_digest_and_check_count_the_items_that_wait(smtp, site, run):
    with ada():
        add(site, NOTE), add(site, TIDES, "new")
    assert "1 doubtful item waits" in run("check").err
    [mail] = smtp.take()
    for kind in ("plain", "html"):
        body = mail.get_body((kind,)).get_content()
        assert ("1 doubtful item waits" in body, NOTE.title in body) == (True, False)


def test_an_item_confirmed_on_the_command_line_is_mailed_once(smtp, site, run, records):
    with ada():
        note = add(site, NOTE, "doubtful")
        other = add(site, paper("Office hours are by appointment", 2020, confidence=0.1), "doubtful")
    assert (len(records("review")), records("papers"), len(records("papers", "--min-confidence", "0"))) == (2, [], 2)
    assert note.publication.key in run("review").out
    assert "No item has" in run("review", "--confirm", "nobody2020", code=1).err
    run("review", "--confirm", note.publication.key, "--dismiss", str(other.publication_id))
    run("check")
    assert (smtp.subjects(), records("review")) == ([f"New paper: {NOTE.title}"], [])
    with ada():
        add(site, replace(NOTE, confidence=0.9), "new", publication=note.publication)
    assert (run("check").out, smtp.subjects()) == ("", [])


def test_the_service_gathers_confirmations_into_one_digest(smtp, site, days_pass):
    with ada() as user:
        add(site, NOTE, "doubtful"), add(site, replace(DUNES, confidence=0.1), "doubtful")
        for row in user.entries.all():
            corrections.mark(row, is_confirmed=True)
            list(send_due(Settings.from_environment(), back_off=True))
        smtp.take()
        days_pass(1)
        list(send_due(Settings.from_environment(), back_off=True))
    assert smtp.subjects() == ["2 new papers from Mara Okoro"]


def test_a_paper_from_a_baseline_is_no_news_on_a_second_site(smtp, site, run, records):
    with ada() as user:
        add(second := site_of(user), TIDES, "new", publication=add(site, TIDES).publication)
    assert (run("check").out, smtp.subjects()) == ("", [])
    with ada():
        second.events.update(is_printed=False)
    assert [record["event"] for record in records("check")] == ["new"]


def test_papers_merged_before_the_digest_are_told_as_one(smtp, site, run):
    with ada() as user:
        add(site, TIDES, "new"), add(site, DUNES, "new")
        regrouping.merge(*user.entries.order_by("id"))
    run("check")
    assert smtp.subjects() == [f"New paper: {TIDES.title}"]


def test_the_named_owner_is_an_author_for_keywords_and_in_the_digest(smtp, site, run):
    run("user", "set", "--keyword", "Okoro")
    with ada():
        add(site, replace(TIDES, omits_owner=True), "new"), add(site, DUNES, "new")
    run("check")
    [mail] = smtp.take()
    body = mail.get_body(("plain",)).get_content()
    assert ("Mara Okoro, M. Li" in body, DUNES.title in body) == (True, False)


def test_check_notes_a_move(site, run):
    with ada() as user:
        site.events.create(kind="moved", at=user.subscriptions.get().added_at, detail="https://new.example/")
    assert "is now followed at https://new.example/" in run("check").err
