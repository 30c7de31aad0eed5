"""`pubwatch serve`: runs the web app in the background and the periodic jobs on the main thread."""

import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.commands.mail import describe_unsent
from pubwatch.cli.display import output
from pubwatch.cli.display.output import counted
from pubwatch.cli.display.rounds import describe_completion
from pubwatch.errors import InputError, PubwatchError
from pubwatch.fetch.background import stopped_by
from pubwatch.service.accounts import users
from pubwatch.service.checks import queue, rounds
from pubwatch.service.completion.batches import complete_batch
from pubwatch.service.db import database
from pubwatch.service.delivery import Channels, send_due
from pubwatch.service.delivery.links import remember_base_url
from pubwatch.service.models import Event
from pubwatch.settings import DEFAULT_HOST, DEFAULT_PORT, Settings
from pubwatch.web.accounts import links
from pubwatch.web.application import run_server

#: How often to look for due work. One long sleep would end late on a laptop that was suspended meanwhile.
POLL_SECONDS = 10.0
#: The delay before a failed job is retried doubles each time, up to this limit.
MAX_RETRY_SECONDS = 3600.0
#: The pause after a batch of look-ups that left nothing to do, and after one in which an index failed.
COMPLETION_PAUSE_SECONDS, OUTAGE_PAUSE_SECONDS = 30.0, 900.0
#: How long to wait for a look-up when stopping. The answers that are not stored yet are asked for again.
STOP_SECONDS = 2.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

Port = Annotated[int, Parameter(help="The port of the web app; 0 for any that is free.")]


def serve(
    *,
    host: Annotated[str, Parameter(help="The address to listen on; 0.0.0.0 for all.")] = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
) -> None:
    """Serve the web app, check each site nightly, and send the digests. Ctrl-C or SIGTERM stops it."""
    run_service(Settings.from_environment(), host, port, _greet)


def run_service(settings: Settings, host: str, port: int, greet: Callable[[Settings, str], None]) -> None:
    """Serve until a stop signal. Once the web app is up, call `greet` with its URL and the database open."""
    jobs = [PeriodicJob("The round of checks", _check_due_sites), PeriodicJob("Sending", _send_due_digests)]
    with (
        suppress(KeyboardInterrupt),
        _on_stop(signal.default_int_handler),
        run_server(settings, host, port) as url,
        queue.run_in_background(settings),
    ):
        # An unusable data folder raises here, instead of being retried for ever.
        with database.open_database(settings):
            greet(settings, url)
        with_links = replace(settings, base_url=settings.base_url or url)
        with _complete_in_background(with_links) as start_batch:
            while True:
                for job in jobs:
                    job.run(with_links)
                start_batch()
                time.sleep(POLL_SECONDS)
    _log("Stopped.", settings)


@dataclass(slots=True)
class PeriodicJob:
    """Work that runs at every poll. A failure is logged once for each cause, and does not stop the service."""

    name: str
    work: Callable[[Settings], None]
    last_error: str = ""
    retry_seconds: float = 0
    retry_at: float = 0

    def run(self, settings: Settings) -> None:
        if time.monotonic() < self.retry_at:
            return
        try:
            with database.open_database(settings):
                self.work(settings)
        except Exception as error:  # even a bug must not end an unattended service
            self._fail(str(error) if isinstance(error, PubwatchError) else f"{type(error).__name__}: {error}", settings)
        else:
            self.last_error, self.retry_seconds = "", 0

    def _fail(self, message: str, settings: Settings) -> None:
        if message != self.last_error:
            _log(f"error: {self.name} failed, and will be tried again. {message}", settings)
        self.last_error, self.retry_seconds = message, min(2 * self.retry_seconds or POLL_SECONDS, MAX_RETRY_SECONDS)
        self.retry_at = time.monotonic() + self.retry_seconds


def _greet(settings: Settings, url: str) -> None:
    zone = settings.time_zone or "local time"
    _log(f"Serving {settings.home}: sites are checked every day at {settings.check_at:%H:%M}, {zone}.", settings)
    if not (settings.smtp_url or settings.notify_config):
        _log("warning: PUBWATCH_SMTP_URL is not set, so no digest is sent. New papers are in the folder.", settings)
    with suppress(InputError):  # the periodic jobs log a file that cannot be used at all
        for error in Channels(settings).errors:
            _log(f"warning: {error}", settings)
    public = f" and is reached at {settings.base_url}" if settings.base_url not in (None, url) else ""
    _log(f"The web app listens at {url}{public}", settings)
    if not (operator := users.get_operator()).has_usable_password():
        _log(
            f'Set a password for "{operator.username}" at this one-time link: {links.password_url(operator)}',
            settings,
        )


def _check_due_sites(settings: Settings) -> None:
    if settings.base_url:  # stored here, where a locked database is tried again
        remember_base_url(settings.base_url)
    if not (due := rounds.due_sites()).exists():
        return
    sites: Counter[str] = Counter()
    papers = set()
    with closing(rounds.check(due, settings)) as outcomes:
        for outcome in (outcome for outcome in outcomes if not outcome.skipped):
            sites.update(checked=1, failing=bool(outcome.site.trouble))
            papers |= {event.publication_id for event in outcome.events if event.kind == Event.Kind.NEW}
    if sites:
        found = counted(len(papers), "new paper") if papers else "no new papers"
        failing = f", {counted(sites['failing'], 'site')} failing" if sites["failing"] else ""
        _log(f"Checked {counted(sites['checked'], 'site')}: {found}{failing}.", settings)


def _send_due_digests(settings: Settings) -> None:
    attempts = []
    # Stopping after the server accepts a mail, but before it is marked as sent, would send it twice.
    with _defer_stop() as is_stopping:
        for attempt in send_due(settings, back_off=True):
            attempts.append(attempt)
            if is_stopping():
                break
        if sent := sum(not attempt.trouble for attempt in attempts):
            _log(f"Sent {counted(sent, 'digest')}.", settings)
        for is_refused in (False, True):
            if failed := [each.trouble for each in attempts if each.trouble and each.is_refused == is_refused]:
                _log(f"warning: {describe_unsent(len(failed), is_refused=is_refused)} {failed[0]}", settings)


@contextmanager
def _complete_in_background(settings: Settings) -> Iterator[Callable[[], None]]:
    """Yield a function that starts a batch of look-ups. It has a thread, so that a slow index delays no alert."""
    stop = threading.Event()
    thread: threading.Thread | None = None

    def complete(settings: Settings) -> None:
        with stopped_by(stop):
            summary = complete_batch(settings)
            for line in describe_completion(summary):
                _log(line, settings)
            if not summary.has_more:
                pause = OUTAGE_PAUSE_SECONDS if summary.has_failed else COMPLETION_PAUSE_SECONDS
                job.retry_at = time.monotonic() + pause

    def start_batch() -> None:
        nonlocal thread
        if settings.indexes and not (thread and thread.is_alive()):
            thread = threading.Thread(target=job.run, args=(settings,), name="pubwatch-completion", daemon=True)
            thread.start()

    job = PeriodicJob("Completion", complete)
    try:
        yield start_batch
    finally:
        stop.set()
        if thread:
            thread.join(STOP_SECONDS)


@contextmanager
def _defer_stop() -> Iterator[Callable[[], bool]]:
    """Defer a first stop signal until the block ends; a second acts at once. Yield a test for a pending stop."""
    is_pending = False

    def defer(*_: object) -> None:
        nonlocal is_pending
        if is_pending:
            raise KeyboardInterrupt
        is_pending = True

    try:
        with _on_stop(defer):
            yield lambda: is_pending
    finally:
        if is_pending:
            raise KeyboardInterrupt


@contextmanager
def _on_stop(handler: Callable[..., object]) -> Iterator[None]:
    earlier = {number: signal.signal(number, handler) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, earlier_handler in earlier.items():
            signal.signal(number, earlier_handler)


def _log(sentence: str, settings: Settings) -> None:
    with suppress(OSError):  # the log may be on the disk that is full
        output.note(f"{datetime.now(settings.time_zone):%Y-%m-%d %H:%M:%S} {sentence}")
