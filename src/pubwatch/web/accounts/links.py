"""Signed links, which expire after some days or when the account changes."""

import re

from django.contrib.auth.tokens import PasswordResetTokenGenerator

from pubwatch.service.models import User
from pubwatch.web import config

#: "7-d1k2m3-" and 32 hexadecimal digits.
KEY = re.compile(r"(?P<user>\d{1,15})-(?P<token>\w{1,13}-\w{32})", re.ASCII)


class LinkSigner(PasswordResetTokenGenerator):
    """Signs one-time links. Each expires when its user's password, mail address or last log-in changes."""

    def __init__(self, purpose: str) -> None:
        super().__init__()
        self.key_salt = f"pubwatch {purpose}"

    def key_for(self, user: User) -> str:
        return f"{user.id}-{self.make_token(user)}"

    def user_for(self, key: str) -> User | None:
        if not (found := KEY.fullmatch(key)):
            return None
        user = User.objects.filter(id=found["user"], is_active=True).first()
        return user if self.check_token(user, found["token"]) else None


class AddressSigner(LinkSigner):
    """Signs links that confirm an address. They outlast a log-in and the confirmation, but not a new password."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{user.id} {user.password} {timestamp} {user.pending_email or user.email}"


PASSWORD, ENTRY, ADDRESS = LinkSigner("password"), LinkSigner("entry"), AddressSigner("address")


def address_url(user: User) -> str:
    return f"{config.base_url()}/settings/address/{ADDRESS.key_for(user)}"


def password_url(user: User, key: str = "") -> str:
    return f"{config.base_url()}/password/{key or PASSWORD.key_for(user)}"


def login_url(user: User) -> str:
    """Return a link that logs in at once. It is only for the demo, since a mail scanner would use it up."""
    return f"{config.base_url()}/login?key={ENTRY.key_for(user)}"
