"""The mails that carry a link to set a password."""

import logging
from contextlib import closing
from datetime import timedelta

from django.db import connection

from pubwatch.service.accounts import login
from pubwatch.service.accounts.rate_limits import Limit
from pubwatch.service.delivery.message import DeliveryError, Message
from pubwatch.service.delivery.smtp import mailbox
from pubwatch.service.models import User
from pubwatch.web import config
from pubwatch.web.accounts import links

RESETS_TO_ADDRESS = Limit("reset to", 3, timedelta(hours=1))


def send_invitation(user: User) -> bool:
    """False if there is no address or no mail server. Raises a `DeliveryError` if the server refuses."""
    opening = "You have been invited to pubwatch, which tells you when the researchers you follow have new papers."
    return _send(user, "Your invitation to pubwatch", opening)


def send_resets(name: str) -> None:
    """Call it in a thread of its own, or the time that it takes would tell who has an account."""
    opening = "Somebody asked for a new password for your pubwatch account. If it was not you, ignore this mail."
    with closing(connection):
        for user in login.known_as(name):
            try:
                if user.email and RESETS_TO_ADDRESS.admit(user.email.lower()):
                    _send(user, "Set your pubwatch password", opening)
            except DeliveryError as error:
                logging.getLogger(__name__).error("The password link for %s was not sent. %s", user.username, error)


def _send(user: User, subject: str, opening: str) -> bool:
    if box := mailbox(user.email, config.current()):
        text = (
            f'{opening}\n\nYour user name is "{user.username}". Choose a password here:\n\n'
            f"{links.to_set_password(user)}\n\nThe link works once, within {config.LINK_DAYS} days.\n"
        )
        box.send(Message(subject, text, html=""))
    return box is not None
