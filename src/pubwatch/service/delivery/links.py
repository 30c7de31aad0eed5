"""The link by which a digest's reader stops the digests."""

from pubwatch.service.accounts import tokens
from pubwatch.service.delivery.smtp import MAIL
from pubwatch.service.models import User
from pubwatch.settings import Settings


def unsubscribe(user: User, channel: str, settings: Settings) -> str:
    """Only mail has one, since another channel may be a room that many read."""
    if channel != MAIL or not settings.base_url:
        return ""
    return f"{settings.base_url}/unsubscribe/{tokens.unsubscribe_secret(user)}"
