"""A real mail server on loopback, and the commands as a user runs them."""

import asyncio
import email
import email.policy
import json
import threading
from datetime import timedelta

import pytest
from aiosmtpd.smtp import SMTP
from django.utils import timezone

from pubwatch.cli import main
from tests.lab import lab


class MailServer:
    """What it accepts is in `mails`. `answer` replaces its reply to a mail, and it refuses `unknown` addresses."""

    def __init__(self, tls=None, **options):
        self.mails, self.unknown, self.answer = [], set(), None
        self.on_mail = lambda: None
        self.loop = asyncio.new_event_loop()
        start = self.loop.create_server(
            lambda: SMTP(self, hostname="mail.test", loop=self.loop, **options), "127.0.0.1", 0, ssl=tls
        )
        self.server = self.loop.run_until_complete(start)
        self.host = f"127.0.0.1:{self.server.sockets[0].getsockname()[1]}"
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.answer == "hang up":
            server.transport.abort()
        elif not self.answer:
            self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            self.on_mail()
        return self.answer or "250 OK"

    def take(self):
        """Return the mails that arrived since the last call."""
        mails, self.mails = self.mails, []
        return mails

    def subjects(self):
        return [mail["Subject"].strip() for mail in self.take()]

    def settle(self):
        """Wait until it has dealt with all that a client sent before it died."""
        asyncio.run_coroutine_threadsafe(self._sessions_ended(), self.loop).result()

    async def _sessions_ended(self):
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    def stop(self):
        if not self.loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._close(), self.loop).result()
            self.loop.call_soon_threadsafe(self.loop.stop)
            self.thread.join()
            self.loop.close()

    async def _close(self):
        self.server.close()
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for session in sessions:
            session.cancel()
        await asyncio.gather(*sessions, return_exceptions=True)


@pytest.fixture
def start_smtp():
    servers = []

    def start(**options):
        servers.append(MailServer(**options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def smtp(own_environment, start_smtp, monkeypatch):
    server = start_smtp()
    monkeypatch.setenv("PUBWATCH_SMTP_URL", f"smtp://{server.host}")
    return server


@pytest.fixture
def run(migrated, capsys, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "1")

    def command(*words, code=0):
        assert main(words) == code
        return capsys.readouterr()

    return command


@pytest.fixture
def records(run):
    return lambda *words: [json.loads(line) for line in run(*words, "--format", "jsonl").out.splitlines()]


@pytest.fixture
def watch(run, serve):
    """The first user, Ada, has an address. `watch()` returns a site that she follows, after its first check."""
    run("user", "add", "ada", "--email", "ada@example.org")

    def start(*options, pages=None):
        site = serve(pages or lab())
        run("add", site.url(), *options)
        run("check")
        return site

    return start


@pytest.fixture
def days_pass(monkeypatch):
    def move_clock(days):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(days=days))

    return move_clock
