import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from django.conf import settings as django_settings
from django.db import connection
from django.utils import timezone

from pubwatch.service.accounts import login, users
from pubwatch.service.accounts.rate_limits import RateLimit
from pubwatch.service.models import User
from pubwatch.settings import Settings
from pubwatch.web import config
from pubwatch.web.accounts import links, mails
from tests.service.delivery.conftest import MailServer

PASSWORD, OTHER = "moraine-tern-41", "quiet-harbour-77"


@pytest.fixture
def ada(user, monkeypatch):
    from django.contrib.auth.hashers import PBKDF2PasswordHasher

    monkeypatch.setattr(PBKDF2PasswordHasher, "iterations", 1)
    user.set_password(PASSWORD)
    user.save()
    return user


@pytest.fixture
def smtp(app, settings):
    server = MailServer()
    config.configure(Settings.from_environment({"PUBWATCH_SMTP_URL": f"smtp://{server.host}"} | home(settings)))
    yield server
    server.stop()


def home(settings):
    return {"PUBWATCH_HOME": str(settings.home)}


@pytest.fixture
def log_in(client_of, ada):
    def post(name="ada", password=PASSWORD, client="10.0.0.1", **query):
        data = {"username": name, "password": password}
        return client_of(None).post("/login", data, query_params=query, REMOTE_ADDR=client)

    return post


def twice(password):
    return {"password": password, "again": password}


def ask_for_link(client, name, **options):
    response = client.post("/password", {"name": name}, follow=True, **options)
    finish_mails()
    return response


def finish_mails():
    for thread in threading.enumerate():
        if thread.name in ("reset", "mail"):
            thread.join()


def link_in(text):
    return re.search(r"http://127.0.0.1:8000/password/[\w-]+", text)[0]


def path_in(text):
    return link_in(text).removeprefix("http://127.0.0.1:8000")


@pytest.mark.parametrize("name", ["ada", " Ada ", "ADA@example.org"])
def test_a_user_logs_in_by_name_or_address_and_out_by_post(log_in, name):
    client = log_in(name).client
    assert client.get("/logout").status_code == 405
    assert client.get("/settings").status_code == 200
    client.post("/logout")
    assert client.get("/settings").url == "/login?next=/settings"


def test_taking_anothers_address_does_not_keep_them_out(log_in, ada, outsider):
    users.change(outsider, users.Preferences(email=ada.email))
    assert log_in(ada.email).client.session["_auth_user_id"] == str(ada.id)


@pytest.mark.parametrize("target", ["//a.example", "https://a.example", "/\\a.example", "javascript:1", "/\n", "sites"])
def test_next_stays_in_the_app(log_in, target):
    assert log_in(next=target).url == "/"
    assert log_in(next="/?q=ice").url == "/?q=ice"


@pytest.mark.parametrize("name", ["ada", "nobody"])
def test_guesses_at_a_name_are_limited_alike_whether_it_exists_or_not(log_in, name, monkeypatch):
    for number in range(10):
        assert "The name or the password is wrong" in log_in(name, "wrong", f"10.0.1.{number}").text
    assert log_in(name).status_code == 429
    later = timezone.now() + timedelta(minutes=16)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert log_in(name).status_code != 429


def test_a_clients_failures_are_limited_and_its_successes_are_not(log_in):
    assert {log_in(client="fd00::1").status_code for _ in range(31)} == {302}
    assert {log_in(f"n{number}", client=f"fd00::{number}").status_code for number in range(30)} == {200}
    assert log_in(client="fd00::1").status_code == 429
    assert log_in().status_code == 302


def test_parallel_attempts_do_not_pass_the_limit(app):
    limit, start = RateLimit("trial", 3, timedelta(minutes=1)), threading.Barrier(12)

    def attempt(_):
        with closing(connection):
            start.wait()
            return limit.admit("key") is not None

    with ThreadPoolExecutor(12) as pool:
        admitted = sum(pool.map(attempt, range(12)))
    assert admitted + sum(limit.admit("key") is not None for _ in range(5)) == 3


def test_a_reset_reveals_nobody_and_its_link_works_once(ada, smtp, client_of, log_in):
    logged_in, client = client_of(ada), client_of(None)
    pages = [ask_for_link(client, name, headers={"host": "localhost:9"}).text for name in ("nobody", ada.email)]
    assert all("a link is on its way" in page for page in pages)
    [mail] = smtp.take()
    assert (mail["To"], mail["List-Unsubscribe"]) == (ada.email, None)
    path = path_in(mail.get_content())
    for _ in range(10):
        log_in(password="wrong")
    assert client.get(path).status_code == 200
    assert "too common" in client.post(path, twice("password123")).text
    assert "passwords differ" in client.post(path, {"password": OTHER, "again": PASSWORD}).text
    assert client.post(path, twice(OTHER)).url == "/"
    assert client.get("/settings").status_code == 200
    assert "no longer works" in client_of(None).post(path, twice(PASSWORD)).text
    assert logged_in.get("/settings").status_code == 302
    assert log_in(password=OTHER).status_code == 302


def test_resets_are_limited_for_an_address_and_a_client(ada, smtp, client_of):
    assert [ask_for_link(client_of(None), "ada").status_code for _ in range(11)] == [200] * 10 + [429]
    assert len(smtp.take()) == 3


def test_a_link_lapses_and_serves_only_its_user_and_purpose(ada, outsider, client_of, monkeypatch):
    client, key = client_of(None), links.PASSWORD.key_for(ada)
    assert client.get(f"/password/{outsider.id}-{key.partition('-')[2]}").status_code == 404
    assert client.get(f"/login?key={key}").status_code == 200
    assert client.get(f"/password/{key}").status_code == 200
    monkeypatch.setattr(links.LinkSigner, "_now", lambda _: datetime.now() + timedelta(days=3, minutes=1))
    assert client.get(f"/password/{key}").status_code == 404


def test_changing_the_password_takes_the_old_one_and_logs_other_browsers_out(ada, client_of):
    here, there = client_of(ada), client_of(ada)
    assert "not your current" in here.post("/settings/password", twice(OTHER) | {"current": "wrong"}).text
    assert here.post("/settings/password", twice(OTHER) | {"current": PASSWORD}).status_code == 302
    assert [each.get("/settings").status_code for each in (here, there)] == [200, 302]
    assert login.authenticate("ada", OTHER, "") == ada


def test_the_operator_invites_a_user_who_is_no_operator(ada, smtp, client_of):
    operator, guest = client_of(ada), client_of(None)
    page = operator.post("/users", {"name": "cy", "email": "cy@example.org"}, follow=True).text
    cy = users.get_by_name("cy")
    assert path_in(smtp.take()[0].get_content()).startswith(f"/password/{cy.id}-")
    assert "already" in operator.post("/users", {"name": "CY"}).text
    smtp.answer = "451 Later"
    again = operator.post(f"/users/{cy.id}/invite", follow=True).text
    assert "was not mailed" in again
    assert guest.get(path_in(page)).status_code == 404
    assert guest.post(path_in(again), twice(OTHER)).url == "/"
    assert operator.post(f"/users/{cy.id}/invite").url == "/users"
    assert {guest.post(path).status_code for path in ("/users", f"/users/{ada.id}/remove")} == {404}


def test_the_operator_removes_others_but_not_themselves(client, user, outsider, follow, lab, check):
    follow(lab, outsider)
    check()
    assert client.post(f"/users/{user.id}/remove").status_code == 404
    assert [client.post(f"/users/{outsider.id}/remove?page=2").url for _ in range(2)] == ["/users?page=2"] * 2
    assert users.list_all() == [user]


def test_the_earliest_user_is_the_operator(user, outsider):
    assert (user.is_staff, outsider.is_staff) == (True, False)
    users.remove(user)
    assert users.get_by_name("bo").is_staff


def test_https_brings_secure_cookies_and_hsts(ada, settings, client_of):
    config.configure(replace(settings, base_url="https://papers.example.org"))
    assert "papers.example.org" in django_settings.ALLOWED_HOSTS
    response = client_of(None).post("/login", {"username": "ada", "password": PASSWORD}, secure=True)
    assert all(cookie["secure"] and cookie["httponly"] for cookie in response.cookies.values())
    assert response["Strict-Transport-Security"].startswith("max-age=31536000")
    assert client_of(None).get("/login").url == "https://papers.example.org/login"


def change_address(client, address, password=PASSWORD):
    return client.post("/settings/address", {"email": address, "current": password}, follow=True).text


def confirmation_in(mail):
    return re.search(r"/settings/address/[\w-]+", mail.get_content())[0]


def address_of(user):
    return User.objects.get(id=user.id).email


def test_a_new_address_takes_the_password_and_a_confirmation_and_the_old_one_is_told(
    ada, outsider, smtp, client_of, log_in
):
    client = client_of(ada)
    assert "not your current" in change_address(client, "new@example.net", "wrong")
    assert "Enter a mail address" in change_address(client, "a@b\nBcc: c@d")
    assert all("is not confirmed yet" in change_address(client, "new@example.net") for _ in range(2))
    [mail] = smtp.take()
    path = confirmation_in(mail)
    ask_for_link(client_of(None), "ada")
    assert [each["To"] for each in (mail, *smtp.take())] == ["new@example.net", "ada@example.org"]
    assert [client_of(who).post(path).status_code for who in (None, outsider)] == [302, 404]
    client = log_in().client
    assert "Use this address" in client.get(path).text
    assert address_of(ada) == "ada@example.org"
    assert [client.post(path).url for _ in range(2)] == ["/settings"] * 2
    finish_mails()
    [notice] = smtp.take()
    assert (address_of(ada), notice["To"]) == ("new@example.net", "ada@example.org")
    assert "is now new@example.net" in notice.get_content()


@pytest.mark.parametrize(
    ("url", "data"),
    [
        ("/settings/address/cancel", {}),
        ("/settings/address", {"email": "third@example.net", "current": PASSWORD}),
        ("/settings/password", twice(OTHER) | {"current": PASSWORD}),
    ],
)
def test_a_confirmation_link_can_be_voided(ada, smtp, client_of, url, data):
    change_address(client := client_of(ada), "new@example.net")
    path = confirmation_in(smtp.take()[0])
    client.post(url, data)
    assert (client.post(path).status_code, address_of(ada)) == (404, "ada@example.org")


def test_only_confirmations_that_were_mailed_are_limited(ada, smtp, client_of):
    client, smtp.answer = client_of(ada), "451 Later"
    assert all("could not be mailed" in change_address(client, "new@example.net") for _ in range(6))
    smtp.answer = None
    pages = [change_address(client, f"new{number}@example.net") for number in range(6)]
    assert ("too many" in pages[-1], len(smtp.take())) == (True, 5)


def test_without_a_mail_server_the_password_alone_changes_the_address(ada, client_of):
    client = client_of(ada)
    assert "without a confirmation" in client.get("/settings/address").text
    change_address(client, "new@example.net")
    assert address_of(ada) == "new@example.net"


def test_digests_without_an_address_bring_a_warning(ada, smtp, client_of):
    client = client_of(ada)
    assert "No digest is mailed" in change_address(client, "")
    finish_mails()
    assert "was removed" in smtp.take()[0].get_content()
    assert "No digest is mailed" not in client.post("/settings", {"frequency": "never"}, follow=True).text


@pytest.mark.parametrize("has_new_cookie", [False, True])
@pytest.mark.parametrize("by_link", [False, True])
def test_a_password_form_that_is_sent_twice_succeeds(ada, client_of, by_link, has_new_cookie):
    client = client_of(None if by_link else ada)
    url = f"/password/{links.PASSWORD.key_for(ada)}" if by_link else "/settings/password"
    form, cookies = twice(OTHER) | {"current": PASSWORD, "username": "ada"}, client.cookies.output(header="", attrs=[])
    client.post(url, form)
    if not has_new_cookie:
        (client := client_of(None)).cookies.load(cookies)
    assert "Your password is" in client.post(url, form, follow=True).text
    assert client.get("/settings").status_code == 200
    (stranger := client_of(None)).post(url, form | twice("a wrong guess"))
    assert stranger.get("/settings").status_code == 302


def test_right_log_ins_by_a_shared_address_lock_nobody_out(log_in, ada, outsider):
    outsider.email = ada.email
    outsider.set_password(OTHER)
    outsider.save()
    assert {log_in(ada.email, OTHER).status_code for _ in range(12)} == {302}
    assert log_in().status_code == 302
    for _ in range(10):
        log_in(password="wrong")
    assert [log_in(ada.email, each).status_code for each in (OTHER, PASSWORD)] == [302, 429]


def test_refused_reset_mails_do_not_use_up_the_limit(ada, smtp, client_of):
    smtp.answer = "451 Later"
    for _ in range(3):
        ask_for_link(client_of(None), "ada")
    assert "451 Later" in client_of(ada).get("/users").text
    smtp.answer = None
    ask_for_link(client_of(None), "ada")
    assert len(smtp.take()) == 1
    assert "451 Later" not in client_of(ada).get("/users").text


@pytest.mark.parametrize(
    ("url", "referrer", "page"),
    [
        ("/settings/tokens", "", "/settings"),
        ("/settings/tokens", "http://elsewhere.example/x", "/settings"),
        ("/read", "http://localhost/?q=ice&page=2", "/?q=ice&page=2"),
    ],
)
def test_logging_in_after_a_lapsed_post_leads_to_the_forms_page(ada, client_of, url, referrer, page):
    client = client_of(None)
    login_url = client.post(url, headers={"referer": referrer}).url
    assert "that was not done" in client.get(login_url).text
    assert client.post(login_url, {"username": "ada", "password": PASSWORD}).url == page


def test_an_old_tab_can_log_out_but_another_origin_cannot(ada, client_of):
    client = client_of(ada, enforce_csrf_checks=True)
    for origin, status in [("http://elsewhere.example", 200), ("null", 200), ("http://localhost", 302)]:
        client.post("/logout", {"csrfmiddlewaretoken": "c" * 64}, headers={"origin": origin})
        assert client.get("/settings").status_code == status


def test_a_repeated_invitation_or_new_link_has_no_second_effect(ada, smtp, client_of):
    client, smtp.unknown = client_of(ada), {"cy@exmaple.org"}
    urls = [client.post("/users", {"name": "cy", "email": "cy@exmaple.org"}).url for _ in range(2)]
    assert "refused the address cy@exmaple.org" in client.get("/users").text
    page = client.get(urls[0]).text
    assert link_in(page) == link_in(client.get(urls[0]).text)
    form = {"email": "cy@example.org", "replaces": re.search('name="replaces" value="(.*?)"', page)[1]}
    pages = [client.post(urls[0], form, follow=True).text for _ in range(2)]
    [mail] = smtp.take()
    assert mail["To"] == "cy@example.org"
    statuses = [client_of(None).get(path_in(text)).status_code for text in (page, *pages, mail.get_content())]
    assert statuses == [404, 200, 200, 200]
    assert "refused" not in client.get("/users").text


def test_invite_answers_while_the_mail_server_stalls(ada, smtp, client_of, monkeypatch):
    monkeypatch.setattr(mails, "WAIT_SECONDS", 0)
    smtp.on_mail = (resume := threading.Event()).wait
    try:
        page = client_of(ada).post("/users", {"name": "cy", "email": "cy@example.org"}, follow=True).text
    finally:
        resume.set()
    finish_mails()
    assert "still being sent" in page
    assert client_of(None).get(path_in(page)).status_code == 200
    assert len(smtp.take()) == 1


def test_the_operator_sees_whose_digest_is_undelivered(client, outsider):
    outsider.digests.create(channel="mail", created_at=timezone.now(), subject="News", trouble="550 Mailbox closed")
    assert "A digest is not delivered. 550 Mailbox closed" in client.get("/users").text


def test_names_that_differ_in_case_are_one_user_unless_both_are_stored(ada, client_of, log_in):
    client = client_of(ada)
    client.post("/users", {"name": "Émile"})
    assert "There is a user émile already" in client.post("/users", {"name": "émile"}).text
    (first := users.get_by_name("éMILE")).set_password(OTHER)
    first.save()
    second = User.objects.create_user("émile", password=OTHER)
    found = [login.authenticate(name, OTHER, "") for name in ("Émile", "émile", "ÉMILE")]
    assert found == [first, second, first]
    assert users.get_by_name("émile") == second
