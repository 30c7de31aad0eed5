"""The mails that carry a link to set a password."""

import logging
from contextlib import closing
from datetime import timedelta

from django.db import connection

from pubwatch.service.accounts import login
from pubwatch.service.accounts.rate_limits import RateLimit
from pubwatch.service.delivery.message import DeliveryError, Message
from pubwatch.service.delivery.smtp import mailbox
from pubwatch.service.models import User
from pubwatch.web import config
from pubwatch.web.accounts import links

RESETS_TO_ADDRESS = RateLimit("reset to", 3, timedelta(hours=1))


def send_invitation(user: User) -> bool:
    """Send an invitation. Return False without an address or mail server. Raise `DeliveryError` if it is refused."""
    opening = "You have been invited to pubwatch, which tells you when the researchers you follow have new papers."
    return _send(user, "Your invitation to pubwatch", opening)


def send_resets(name: str) -> None:
    """Mail reset links. Call this in a separate thread, or the response time would reveal who has an account."""
    opening = "Somebody asked for a new password for your pubwatch account. If it was not you, ignore this mail."
    with closing(connection):
        for user in login.find_users(name):
            try:
                if user.email and RESETS_TO_ADDRESS.admit(user.email.lower()):
                    _send(user, "Set your pubwatch password", opening)
            except DeliveryError as error:
                logging.getLogger(__name__).error("The password link for %s was not sent. %s", user.username, error)


def _send(user: User, subject: str, opening: str) -> bool:
    if box := mailbox(user.email, config.current()):
        text = (
            f'{opening}\n\nYour user name is "{user.username}". Choose a password here:\n\n'
            f"{links.password_url(user)}\n\nThe link works once, within {config.LINK_DAYS} days.\n"
        )
        box.send(Message(subject, text, html=""))
    return box is not None
