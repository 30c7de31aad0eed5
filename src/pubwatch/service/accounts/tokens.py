"""The tokens that authenticate a user in the API, and in feed, harvest and unsubscribe links."""

import hashlib
import hmac
import re
from base64 import urlsafe_b64encode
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
    """Return a new token and its secret. A new token for a link revokes the previous one of its kind."""
    if kind != Token.Kind.API:
        user.tokens.filter(kind=kind).delete()
    elif user.tokens.filter(kind=kind).count() >= MAX_API_TOKENS:
        raise InputError(f"You have {MAX_API_TOKENS} tokens, which is the limit: revoke one first.")
    secret = token_urlsafe(32)
    return Token.objects.create(user=user, kind=kind, name=name, secret=_stored_secret(kind, secret)), secret


@transaction.atomic
def create_from_seed(user: User, name: str, seed: bytes) -> Token:
    """Return an API token whose secret the seed can recover. The same name and seed return the same token."""
    for token in user.tokens.filter(kind=Token.Kind.API, name=name):
        if recover_secret(token, seed):
            return token
    token, _ = create(user, Token.Kind.API, name)
    token.secret = _stored_secret(token.kind, _derive_secret(token, seed))
    token.save(update_fields=["secret"])
    return token


def recover_secret(token: Token, seed: bytes) -> str | None:
    """Return the token's secret, or None if it was not made from this seed."""
    secret = _derive_secret(token, seed)
    return secret if hmac.compare_digest(_stored_secret(token.kind, secret), token.secret) else None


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


def unsubscribe_secret(user: User) -> str:
    """Return the secret, creating it on first use. It is kept so that links in old digests still work."""
    return ensure_link(user, Token.Kind.UNSUBSCRIBE)


@transaction.atomic
def ensure_link(user: User, kind: str) -> str:
    """Return the secret of the user's link of this kind, creating it if there is none."""
    return _secret(user, kind) or create(user, kind)[1]


def _secret(user: User, kind: str) -> str | None:
    return user.tokens.filter(kind=kind).values_list("secret", flat=True).first()


def _derive_secret(token: Token, seed: bytes) -> str:
    """The id is included, so that a seed never brings back the secret of a revoked token."""
    return urlsafe_b64encode(hmac.digest(seed, str(token.id).encode(), "sha256")).decode().rstrip("=")


def _stored_secret(kind: str, secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest() if kind == Token.Kind.API else secret
