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
from pubwatch.settings import Settings

NO_SERVER = "No mail is sent until PUBWATCH_SMTP_URL names a mail server, as in smtp+starttls://USER:PASSWORD@HOST."


def no_address_message(name: str) -> str:
    return f"{name} gets no mail without an address: run `pubwatch user set {name} --email ADDRESS`."


def send_test(*, user: UserName = None) -> int:
    """Send a test message to a user's address and other channels, and explain any failure."""
    settings, failures = Settings.from_environment(), 0
    with acting_for(user, settings) as account:
        if not (channels := Channels(settings).of(account)):
            raise InputError(no_address_message(account.username) if settings.smtp_url else NO_SERVER)
    for channel in channels.values():
        try:
            channel.send(compose.trial_message())
            output.note(f"Sent a test message to {channel}.")
        except DeliveryError as error:
            output.error(str(error))
            failures += 1
    return 1 if failures else 0


def send_digests(settings: Settings) -> None:
    """Send the digests that are due, and report the results. The database must be open."""
    errors: Counter[str] = Counter()
    for attempt in delivery.send_due(settings):
        if attempt.trouble:
            errors[attempt.trouble] += 1
        else:
            output.note(f"Sent a digest for {attempt.digest.user.username} to {attempt.channel}.")
    for error, count in errors.items():
        output.warn(f"{error} {counted(count, 'digest')} will be tried again.")


mail = App(name="mail", help="Try out the mail server and other channels.")
mail.command(send_test, name="test")
