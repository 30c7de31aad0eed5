"""`pubwatch mail`, and sending digests after a check."""

from collections import Counter

from cyclopts import App

from pubwatch.cli.commands.account import UserName, acting_for
from pubwatch.cli.display import output
from pubwatch.cli.display.output import counted
from pubwatch.errors import InputError
from pubwatch.service import delivery
from pubwatch.service.delivery import Channels, compose
from pubwatch.service.delivery.message import DeliveryError
from pubwatch.service.delivery.sender import confirm_address
from pubwatch.service.delivery.smtp import MAIL
from pubwatch.settings import Settings

NO_SERVER = "No mail is sent until PUBWATCH_SMTP_URL names a mail server, as in smtp+starttls://USER:PASSWORD@HOST."


def no_address_message(name: str) -> str:
    return f"{name} gets no mail without an address: run `pubwatch user set {name} --email ADDRESS`."


def send_test(*, user: UserName = None) -> int:
    """Send a test message to a user's address and other channels, and explain any failure."""
    settings = Settings.from_environment()
    with acting_for(user, settings) as account:
        configured = Channels(settings)
        for problem in configured.errors:
            output.error(problem)
        if not (channels := configured.of(account)):
            raise InputError(no_address_message(account.username) if settings.smtp_url else NO_SERVER)
        failures = len(configured.errors)
        for channel in channels.values():
            try:
                channel.send(compose.trial_message())
            except DeliveryError as error:
                output.error(str(error))
                failures += 1
            else:
                output.note(f"Sent a test message to {channel}.")
                if channel.key == MAIL:
                    confirm_address(account)
    return 1 if failures else 0


def send_digests(settings: Settings) -> None:
    """Send the digests that are due, and report the results. The database must be open."""
    errors: Counter[tuple[str, bool]] = Counter()
    for attempt in delivery.send_due(settings):
        if attempt.trouble:
            errors[attempt.trouble, attempt.is_refused] += 1
        else:
            output.note(f"Sent a digest for {attempt.digest.user.username} to {attempt.channel}.")
    for (error, is_refused), count in errors.items():
        output.warn(f"{error} {describe_unsent(count, is_refused=is_refused)}")
    for error in Channels(settings).errors:
        output.warn(error)


def describe_unsent(count: int, *, is_refused: bool) -> str:
    return f"{counted(count, 'digest')} will be {'kept as undelivered' if is_refused else 'tried again'}."


mail = App(name="mail", help="Try out the mail server and other channels.")
mail.command(send_test, name="test")
