"""News is delivered or kept as undelivered, whatever a mail server or a check's settings do."""

import pytest
from aiosmtpd.smtp import AuthResult

from pubwatch.service.delivery import compose, links
from pubwatch.service.delivery.message import Message
from pubwatch.service.delivery.smtp import mailbox
from pubwatch.service.models import Digest
from pubwatch.settings import Settings
from tests.service.delivery.test_once import ada
from tests.stored import DUNES, TIDES, add, paper, site_of


@pytest.fixture
def announce(smtp, run):
    run("user", "add", "ada", "--email", "ada@example.org")
    with ada() as user:
        site = site_of(user)

    def find(*papers):
        with ada():
            for each in papers:
                add(site, each, "new")

    return find


def undelivered():
    with ada():
        return list(Digest.objects.filter(sent_at=None).exclude(trouble="").values_list("subject", flat=True))


def test_refused_content_is_kept_and_delays_nothing(smtp, run, announce):
    smtp.answer = "554 5.7.1 Refused"
    announce(TIDES)
    assert "kept as undelivered" in run("check").err
    smtp.answer = None
    announce(DUNES)
    run("check"), run("check")
    assert (smtp.subjects(), undelivered()) == ([f"New paper: {DUNES.title}"], [f"New paper: {TIDES.title}"])
    run("user", "set", "--email", "ada@example.net")
    run("check")
    assert (smtp.subjects(), undelivered()) == ([f"New paper: {TIDES.title}"], [])


@pytest.mark.parametrize("remedy", [("user", "set", "--email", "ada@example.net"), ("mail", "test")])
def test_a_refused_address_gets_its_papers_once_it_is_mended(smtp, run, announce, remedy):
    smtp.unknown.add("ada@example.org")
    announce(TIDES)
    assert ("550" in run("check").err, "550" in run("check").err) == (True, False)
    smtp.unknown.clear()
    run(*remedy)
    run("check")
    assert (smtp.subjects().count(f"New paper: {TIDES.title}"), undelivered()) == (1, [])


def test_a_mail_that_is_too_big_is_sent_in_parts(run, announce, start_smtp, monkeypatch):
    smtp = start_smtp(data_size_limit=3000)
    monkeypatch.setenv("PUBWATCH_SMTP_URL", f"smtp://{smtp.host}")
    announce(*(papers := [paper(f"Tides of estuary number {number} in winter", 2026) for number in range(50)]))
    run("check")
    text = "".join(mail.get_content() for mail in smtp.mails)
    assert [text.count(each.title) for each in papers] == [1] * 50
    assert len({mail["Message-ID"] for mail in smtp.mails}) == len(smtp.mails) > 1


def test_checks_without_a_mail_server_lose_no_paper(smtp, run, announce, monkeypatch, days_pass):
    with monkeypatch.context() as patch:
        patch.delenv("PUBWATCH_SMTP_URL")
        announce(TIDES)
        days_pass(30)
        run("check")
    run("check")
    assert smtp.subjects() == [f"New paper: {TIDES.title}"]


def test_a_weekly_digest_follows_the_present_keywords(smtp, run, announce, days_pass):
    run("user", "set", "--digest", "weekly", "--keyword", "tidal")
    announce(TIDES, DUNES)
    run("user", "set", "--keyword", "dunes")
    days_pass(8)
    run("check")
    assert smtp.subjects() == [f"New paper: {DUNES.title}"]


def test_news_waits_while_its_site_is_paused(smtp, run, announce):
    for is_paused, subjects in ((True, []), (False, ["2 new papers from site0.example"])):
        with ada() as user:
            user.subscriptions.update(is_paused=is_paused)
        announce(TIDES if is_paused else DUNES)
        run("check")
        assert smtp.subjects() == subjects


def test_check_links_to_the_address_that_serve_last_had(smtp, run, announce):
    with ada():
        links.remember_base_url("https://papers.example")
    announce(TIDES)
    run("check")
    assert smtp.take()[0]["List-Unsubscribe"].startswith("<https://papers.example/unsubscribe/")


@pytest.mark.parametrize("excluded", ["PLAIN", "LOGIN"])
def test_a_login_may_be_utf8(start_smtp, excluded):
    def authenticate(server, session, envelope, mechanism, data):
        return AuthResult(success=(data.login.decode(), data.password.decode()) == ("åse", "grün"), handled=False)

    smtp = start_smtp(authenticator=authenticate, auth_require_tls=False, auth_exclude_mechanism=[excluded])
    settings = Settings.from_environment({"PUBWATCH_SMTP_URL": f"smtp://%C3%A5se:gr%C3%BCn@{smtp.host}"})
    mailbox("ada@example.org", settings).send(compose.trial_message())
    assert smtp.subjects() == ["A test from pubwatch"]


def test_a_subject_keeps_its_spaces_in_mixed_scripts(smtp):
    subjects = [
        f"New paper: {'x' * length} Таяние ледников и 氷河 の 融解 über Flüsse à Genève" for length in range(1, 40)
    ]
    for subject in subjects:
        mailbox("ada@example.org", Settings.from_environment()).send(Message(subject, "Text", ""))
    assert smtp.subjects() == subjects
