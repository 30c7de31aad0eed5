"""The tokens that authenticate a user in the API, in feed links and in unsubscribe links."""

import hashlib
import re
from datetime import timedelta
from secrets import token_urlsafe

from django.db import transaction
from django.utils import timezone

from pubwatch.errors import InputError
from pubwatch.service.models import Token, User

SECRET = re.compile(r"[\w-]{43}", re.ASCII)
MAX_API_TOKENS = 20
#: `used_at` is updated at most this often, so that read requests seldom wait for the write lock.
USED_AT_INTERVAL = timedelta(minutes=1)


@transaction.atomic
def create(user: User, kind: str, name: str = "") -> tuple[Token, str]:
    """Return a new token and its secret. A new feed or unsubscribe token revokes the previous one."""
    if kind != Token.Kind.API:
        user.tokens.filter(kind=kind).delete()
    elif user.tokens.filter(kind=kind).count() >= MAX_API_TOKENS:
        raise InputError(f"You have {MAX_API_TOKENS} tokens, which is the limit: revoke one first.")
    secret = token_urlsafe(32)
    return Token.objects.create(user=user, kind=kind, name=name, secret=_stored_secret(kind, secret)), secret


def authenticate(kind: str, secret: str) -> User | None:
    if not SECRET.fullmatch(secret):
        return None
    matching = Token.objects.filter(kind=kind, secret=_stored_secret(kind, secret))
    if not (token := matching.filter(user__is_active=True).select_related("user").first()):
        return None
    now = timezone.now()
    if not token.used_at or now - token.used_at >= USED_AT_INTERVAL:
        matching.update(used_at=now)
    return token.user


def revoke(token: Token) -> None:
    token.delete()


def feed_secret(user: User) -> str | None:
    return _secret(user, Token.Kind.FEED)


@transaction.atomic
def unsubscribe_secret(user: User) -> str:
    """Return the secret, creating it on first use. It is kept so that links in old digests still work."""
    return _secret(user, Token.Kind.UNSUBSCRIBE) or create(user, Token.Kind.UNSUBSCRIBE)[1]


def _secret(user: User, kind: str) -> str | None:
    return user.tokens.filter(kind=kind).values_list("secret", flat=True).first()


def _stored_secret(kind: str, secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest() if kind == Token.Kind.API else secret
