"""`pubwatch serve`: the web app in the background, and the chores in turn on the main thread, until a signal."""

import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.display import output
from pubwatch.cli.display.output import counted
from pubwatch.errors import PubwatchError
from pubwatch.settings import DEFAULT_HOST, DEFAULT_PORT, Settings

#: Seconds between two looks at the clock and the database. No long sleep, which a suspended laptop would prolong.
TICK = 10.0
#: A chore that keeps failing rests twice as long each time, up to this many seconds.
LONGEST_REST = 3600.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

Port = Annotated[int, Parameter(help="The port of the web app; 0 for any that is free.")]


def serve(
    *,
    host: Annotated[str, Parameter(help="The address to listen on; 0.0.0.0 for all.")] = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
) -> None:
    """Serve the web app, check each site nightly, and send the digests. Ctrl-C or SIGTERM stops it."""
    keep_running(Settings.from_environment(), host, port, _greet)


def keep_running(settings: Settings, host: str, port: int, greet: Callable[[Settings, str], None]) -> None:
    """Once the web app answers, `greet` is given its URL, with the database open."""
    chores = [Chore("The round of checks", _check_due_sites), Chore("Sending", _send_due_digests)]
    with suppress(KeyboardInterrupt), _on_stop(signal.default_int_handler):
        from pubwatch.service.checks import queue
        from pubwatch.service.db import database
        from pubwatch.web.application import serving

        # A folder that cannot be used is an error now, not a retry for ever.
        with serving(settings, host, port) as url, queue.working(settings):
            with database.opened(settings):
                greet(settings, url)
            with_links = replace(settings, base_url=settings.base_url or url)
            while True:
                for chore in chores:
                    chore.attempt(with_links)
                time.sleep(TICK)
    _log("Stopped.", settings)


@dataclass(slots=True)
class Chore:
    """Work that is tried again and again. Its failure is logged once for each cause, and ends nothing."""

    name: str
    work: Callable[[Settings], None]
    trouble: str = ""
    rest: float = 0
    resumes_at: float = 0

    def attempt(self, settings: Settings) -> None:
        from pubwatch.service.db import database

        if time.monotonic() < self.resumes_at:
            return
        try:
            with database.opened(settings):
                self.work(settings)
        except Exception as error:  # even a bug must not end a service that nobody is looking at
            self._fail(str(error) if isinstance(error, PubwatchError) else f"{type(error).__name__}: {error}", settings)
        else:
            self.trouble, self.rest = "", 0

    def _fail(self, trouble: str, settings: Settings) -> None:
        if trouble != self.trouble:
            _log(f"error: {self.name} failed, and will be tried again. {trouble}", settings)
        self.trouble, self.rest = trouble, min(2 * self.rest or TICK, LONGEST_REST)
        self.resumes_at = time.monotonic() + self.rest


def _greet(settings: Settings, url: str) -> None:
    from pubwatch.service.accounts import users
    from pubwatch.web.accounts import links

    zone = settings.time_zone or "local time"
    _log(f"Serving {settings.home}: sites are checked every day at {settings.check_at:%H:%M}, {zone}.", settings)
    if not (settings.smtp_url or settings.notify_config):
        _log("warning: PUBWATCH_SMTP_URL is not set, so no digest is sent. New papers are in the folder.", settings)
    public = f" and is reached at {settings.base_url}" if settings.base_url not in (None, url) else ""
    _log(f"The web app listens at {url}{public}", settings)
    if not (operator := users.first()).has_usable_password():
        _log(
            f'Set a password for "{operator.username}" at this one-time link: {links.to_set_password(operator)}',
            settings,
        )


def _check_due_sites(settings: Settings) -> None:
    from pubwatch.service.checks import rounds
    from pubwatch.service.models import Event

    if not (due := rounds.due_sites()).exists():
        return
    sites: Counter[str] = Counter()
    papers = set()
    with closing(rounds.check(due, settings)) as outcomes:
        for outcome in (outcome for outcome in outcomes if not outcome.skipped):
            sites.update(checked=1, failing=bool(outcome.site.trouble))
            papers |= {event.publication_id for event in outcome.events if event.kind == Event.Kind.NEW}
            # Or a `check` by hand would print all that the service has ever found.
            Event.objects.filter(id__in=[event.id for event in outcome.events]).update(is_printed=True)
    if sites:
        found = counted(len(papers), "new paper") if papers else "no new papers"
        failing = f", {counted(sites['failing'], 'site')} failing" if sites["failing"] else ""
        _log(f"Checked {counted(sites['checked'], 'site')}: {found}{failing}.", settings)


def _send_due_digests(settings: Settings) -> None:
    from pubwatch.service.delivery import send_due

    troubles = []
    # A stop between the server's acceptance of a mail and the note of it would send that mail twice.
    with _stop_put_off() as is_stopping:
        for attempt in send_due(settings, back_off=True):
            troubles.append(attempt.trouble)
            if is_stopping():
                break
        if sent := troubles.count(""):
            _log(f"Sent {counted(sent, 'digest')}.", settings)
        if failed := [trouble for trouble in troubles if trouble]:
            _log(f"warning: {counted(len(failed), 'digest')} will be tried again. {failed[0]}", settings)


@contextmanager
def _stop_put_off() -> Iterator[Callable[[], bool]]:
    """A first signal takes effect when the block ends, and a second at once. Gives a way to ask if one has come."""
    has_come = False

    def put_off(*_: object) -> None:
        nonlocal has_come
        if has_come:
            raise KeyboardInterrupt
        has_come = True

    try:
        with _on_stop(put_off):
            yield lambda: has_come
    finally:
        if has_come:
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
