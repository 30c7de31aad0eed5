import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection

import pytest
from django.db import connection

from pubwatch.cli import main
from pubwatch.errors import InputError, StorageError
from pubwatch.service.accounts import tokens
from pubwatch.service.db import database
from pubwatch.settings import Settings
from pubwatch.web import secret_key
from pubwatch.web.application import run_server


def ask(url, path, method="GET", **headers):
    with closing(HTTPConnection(url.removeprefix("http://"))) as connection:
        connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


@pytest.fixture
def url(settings):
    with run_server(settings) as url:
        yield url


def test_it_stops_cleanly_and_serves_another_folder_on_the_same_port(settings, tmp_path):
    with run_server(settings) as url:
        port = int(url.rpartition(":")[2])
        assert ask(url, "/health").text == '{"status": "ok", "database": true}'
        with pytest.raises(InputError, match=f"Port {port} is in use"), run_server(settings, port=port):
            pass
    with run_server(replace(settings, home=tmp_path / "other"), port=port):
        assert ask(url, "/health").status == 200


def test_health_says_when_the_database_does_not_answer(url, settings):
    with database.open_database(settings):
        connection.cursor().execute("ALTER TABLE service_user RENAME TO lost")
    assert ask(url, "/health").status == 503


def test_pages_are_private_and_static_files_are_named_by_their_content(url):
    page = ask(url, "/login")
    assert (page.headers["Cache-Control"], page.headers["Referrer-Policy"]) == ("no-store", "same-origin")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    sheet = ask(url, re.search(r"/static/pubwatch.css\?v=\w{10}", page.text)[0])
    assert sheet.headers["Cache-Control"] == "max-age=31536000, public"


def test_each_refusal_says_its_cause_and_is_not_logged(capsys, url):
    assert "There is no such page" in ask(url, "/nothing").text
    assert "That form has expired" in ask(url, "/login", "POST").text
    assert "PUBWATCH_BASE_URL" in ask(url, "/login", Host="papers.example.org").text
    assert ask(url, "/login", "POST", Content_Length=str(11 * 2**20)).status == 413
    assert capsys.readouterr().err == ""


def test_a_failing_view_is_logged_without_its_secret(settings, monkeypatch, capsys):
    monkeypatch.setattr(tokens, "authenticate", lambda *_: 1 / 0)
    with run_server(settings) as url:
        assert "Something went wrong" in ask(url, f"/unsubscribe/{'s' * 43}").text
    log = capsys.readouterr().err
    assert "error: Internal Server Error: /unsubscribe/***\n" in log
    assert "ZeroDivisionError" in log


def test_the_client_is_the_last_address_that_the_proxy_names(settings, monkeypatch):
    from django.http import HttpResponse

    from pubwatch.web.accounts import login

    monkeypatch.setattr(login, "render", lambda request, *_, **__: HttpResponse(request.META["REMOTE_ADDR"]))
    with run_server(replace(settings, base_url="https://papers.example.org")) as url:
        assert ask(url, "/login", Host="papers.example.org", X_Forwarded_For="10.9.9.9, 10.0.0.7").text == "10.0.0.7"


def test_first_runs_agree_on_one_private_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(secret_key.load, [tmp_path] * 8))) == 1
    assert (tmp_path / "secret-key").stat().st_mode & 0o777 == 0o600
    (tmp_path / "secret-key").write_text("")
    with pytest.raises(StorageError, match="damaged"):
        secret_key.load(tmp_path)


def test_the_deployment_checks_are_clean_with_an_https_address(monkeypatch, capsys):
    assert main(["check", "--deploy"]) == 1
    assert "security.W004" in capsys.readouterr().err
    monkeypatch.setenv("PUBWATCH_BASE_URL", "https://papers.example.org")
    assert main(["check", "--deploy"]) == 0
    assert "no issues" in capsys.readouterr().err


def test_the_command_line_prints_a_link_that_the_app_takes(url, monkeypatch, capsys):
    monkeypatch.setenv("PUBWATCH_BASE_URL", url)
    assert main(["user", "link"]) == 0
    assert "Choose a password" in ask(url, capsys.readouterr().out.strip().removeprefix(url)).text


def test_the_base_url_is_an_origin():
    assert Settings.from_environment({"PUBWATCH_BASE_URL": "HTTPS://A.example:443/"}).base_url == "https://a.example"
    assert Settings.from_environment({"PUBWATCH_BASE_URL": "http://[::1]:81"}).base_url == "http://[::1]:81"
    for bad in ("a.example", "https://a.example/papers", "https://u@a.example", "https://a b", "http://a:x"):
        with pytest.raises(InputError, match="PUBWATCH_BASE_URL must be"):
            Settings.from_environment({"PUBWATCH_BASE_URL": bad})
