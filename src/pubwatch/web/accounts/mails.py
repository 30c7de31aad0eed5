"""The mails about an account. They are sent in a thread, so that a stalled mail server holds up no page."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from datetime import timedelta
from threading import Thread

from django.contrib import messages
from django.db import connection
from django.http import HttpRequest

from pubwatch.service.accounts import login
from pubwatch.service.accounts.rate_limits import RateLimit
from pubwatch.service.delivery.message import DeliveryError, Message
from pubwatch.service.delivery.smtp import mailbox
from pubwatch.service.models import Attempt, User
from pubwatch.web import config
from pubwatch.web.accounts import links
from pubwatch.web.ownership import current_user

RESETS_TO_ADDRESS = RateLimit("reset to", 3, timedelta(hours=1))
#: How long a page waits to learn whether its mail was accepted.
WAIT_SECONDS = 3.0


def is_configured() -> bool:
    return bool(config.current().smtp_url)


def send_invitation(request: HttpRequest, user: User) -> None:
    if user.email and is_configured():
        opening = "You have been invited to pubwatch, which tells you when the researchers you follow have new papers."
        message = _password_message(user, "Your invitation to pubwatch", opening)
        _send_and_report(request, "The invitation", user, user.email, message)


def send_confirmation(request: HttpRequest, user: User, attempts: Sequence[Attempt]) -> None:
    text = (
        f'The pubwatch user "{user.username}" asked to use this address. If that is not you, ignore this mail.\n\n'
        f"Log in and confirm it within {config.LINK_DAYS} days:\n\n{links.address_url(user)}\n"
    )
    message = Message("Confirm your address for pubwatch", text, html="")
    _send_and_report(request, "The confirmation link", user, user.pending_email, message, attempts)


def send_change_notice(user: User, old_address: str) -> None:
    change = f"is now {user.email}" if user.email else "was removed"
    text = (
        f'The mail address of your pubwatch account "{user.username}" {change}. '
        "Digests and password links no longer come here.\n\n"
        f"If you did not do this, tell whoever runs {config.base_url()} at once.\n"
    )
    message = Message("Your pubwatch address was changed", text, html="")
    Thread(target=_send, args=(old_address, message), name="mail", daemon=True).start()


def send_resets(name: str) -> None:
    """Mail reset links. Call this in a separate thread, or the response time would reveal who has an account."""
    opening = "Somebody asked for a new password for your pubwatch account. If it was not you, ignore this mail."
    with closing(connection):
        for user in login.find_users(name):
            if user.email and (attempt := RESETS_TO_ADDRESS.admit(user.email.lower())):
                _send_link(user, user.email, _password_message(user, "Set your pubwatch password", opening), [attempt])


def _password_message(user: User, subject: str, opening: str) -> Message:
    text = (
        f'{opening}\n\nYour user name is "{user.username}". Choose a password here:\n\n'
        f"{links.password_url(user)}\n\nThe link works once, within {config.LINK_DAYS} days.\n"
    )
    return Message(subject, text, html="")


def _send_and_report(
    request: HttpRequest, what: str, user: User, address: str, message: Message, attempts: Sequence[Attempt] = ()
) -> None:
    outcome: Future[str] = Future()

    def send() -> None:
        with closing(connection):
            outcome.set_result(_send_link(user, address, message, attempts))

    Thread(target=send, name="mail", daemon=True).start()
    if not wait([outcome], WAIT_SECONDS).done:
        messages.warning(request, f"The mail server is slow. {what} is still being sent to {address}.")
    elif error := outcome.result():
        advice = error if current_user(request).is_staff else "Check the address, or tell the operator."
        messages.warning(request, f"{what} was not mailed. {advice}")
    else:
        messages.success(request, f"{what} was mailed to {address}.")


def _send_link(user: User, address: str, message: Message, attempts: Sequence[Attempt]) -> str:
    """Send a mail, and store and return its error. A failed mail does not count towards its rate limits."""
    if error := _send(address, message):
        for attempt in attempts:
            attempt.delete()
    User.objects.filter(id=user.id).update(link_error=error)
    return error


def _send(address: str, message: Message) -> str:
    """Send a mail, and return its error or ""."""
    try:
        if box := mailbox(address, config.current()):
            box.send(message)
    except DeliveryError as error:
        logging.getLogger(__name__).error("“%s” was not sent to %s. %s", message.subject, address, error)
        return str(error)
    return ""
