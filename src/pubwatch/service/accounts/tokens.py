"""The secrets that stand for a user in the API, in feed links and in unsubscribe links."""

import hashlib
import re
from datetime import timedelta
from secrets import token_urlsafe

from django.db import transaction
from django.utils import timezone

from pubwatch.errors import InputError
from pubwatch.service.models import Token, User

SECRET = re.compile(r"[\w-]{43}", re.ASCII)
MOST_API_TOKENS = 20
#: Use is noted no more often than this, so that reading seldom waits for a writer.
PRECISION_OF_USE = timedelta(minutes=1)


@transaction.atomic
def create(user: User, kind: str, name: str = "") -> tuple[Token, str]:
    """The token and its secret. A user has one feed token and one to unsubscribe, so a new one revokes the last."""
    if kind != Token.Kind.API:
        user.tokens.filter(kind=kind).delete()
    elif user.tokens.filter(kind=kind).count() >= MOST_API_TOKENS:
        raise InputError(f"You have {MOST_API_TOKENS} tokens, which is the limit: revoke one first.")
    secret = token_urlsafe(32)
    return Token.objects.create(user=user, kind=kind, name=name, secret=_stored(kind, secret)), secret


def user_for(kind: str, secret: str) -> User | None:
    if not SECRET.fullmatch(secret):
        return None
    matching = Token.objects.filter(kind=kind, secret=_stored(kind, secret))
    if not (token := matching.filter(user__is_active=True).select_related("user").first()):
        return None
    now = timezone.now()
    if not token.used_at or now - token.used_at >= PRECISION_OF_USE:
        matching.update(used_at=now)
    return token.user


def revoke(token: Token) -> None:
    token.delete()


def feed_secret(user: User) -> str | None:
    return _secret(user, Token.Kind.FEED)


@transaction.atomic
def unsubscribe_secret(user: User) -> str:
    """It is made when first needed and then kept, so the link in an old digest still works."""
    return _secret(user, Token.Kind.UNSUBSCRIBE) or create(user, Token.Kind.UNSUBSCRIBE)[1]


def _secret(user: User, kind: str) -> str | None:
    return user.tokens.filter(kind=kind).values_list("secret", flat=True).first()


def _stored(kind: str, secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest() if kind == Token.Kind.API else secret
