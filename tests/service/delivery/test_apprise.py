"""Digests through Apprise, to a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.service.delivery.test_once import ada
from tests.stored import DUNES, TIDES, add, paper, site_of


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if (status := self.server.answer(body)) == 200:
            self.server.posts.append(json.loads(body))
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(run, tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.answer, server.file = [], lambda _: 200, tmp_path / "notify.conf"
        server.host = f"127.0.0.1:{server.server_port}"
        server.file.write_text(f"json://{server.host}/\n")
        monkeypatch.setenv("PUBWATCH_NOTIFY_CONFIG", str(server.file))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def announce(*papers):
    with ada() as user:
        site = site_of(user)
        for each in papers:
            add(site, each, "new")


@pytest.mark.parametrize("url", ["ntfy://{}/rivers?mode=private", "json://{}/"])
def test_a_long_digest_arrives_whole_and_once_despite_an_outage(hook, run, url):
    hook.file.write_text(url.format(hook.host))
    announce(*(papers := [paper(f"Таяние ледников и сток реки {number} зимой", 2026) for number in range(80)]))
    hook.answer = lambda body: 413 if len(body) > 8192 else 503 if hook.posts else 200
    assert "tried again" in run("check").err
    hook.answer = lambda body: 413 if len(body) > 8192 else 200
    run("check")
    text = "".join(post["message"] for post in hook.posts)
    assert [text.count(each.title) for each in papers] == [1] * 80


def test_a_refused_message_delays_no_later_one(hook, run):
    hook.answer = lambda body: 400 if b"Tidal" in body else 200
    announce(TIDES)
    assert "undelivered" in run("check").err
    announce(DUNES)
    run("check")
    assert [post["title"] for post in hook.posts] == [f"New paper: {DUNES.title}"]


def test_includes_are_followed_and_a_typo_is_named_without_its_secret(hook, run):
    hook.file.with_name("more.conf").write_text(f"json://{hook.host}/second")
    hook.file.write_text(f"json://{hook.host}/first\ninclude more.conf\njsno://{hook.host}/sesame")
    said = run("mail", "test", code=1).err
    assert (len(hook.posts), "jsno://" in said, "sesame" in said) == (2, True, False)


def test_urls_that_differ_in_their_options_are_two_channels(hook, run):
    rooms = ("rivers", "lakes", "rivers")
    hook.file.write_text("\n".join(f"mmost://{hook.host}/{'a' * 26}?channel={room}" for room in rooms))
    announce(TIDES)
    run("check")
    assert [post["channel"] for post in hook.posts] == ["rivers", "lakes"]


def test_a_check_without_the_configuration_loses_no_paper(hook, run, monkeypatch):
    run("user", "add", "ada")
    run("check")
    with monkeypatch.context() as patch:
        patch.delenv("PUBWATCH_NOTIFY_CONFIG")
        announce(TIDES)
        run("check")
    run("check")
    assert [post["title"] for post in hook.posts] == [f"New paper: {TIDES.title}"]
