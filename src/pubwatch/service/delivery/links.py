"""The unsubscribe link of a digest."""

from pubwatch.service.accounts import tokens
from pubwatch.service.delivery.smtp import MAIL
from pubwatch.service.models import User
from pubwatch.settings import Settings


def unsubscribe_url(user: User, channel: str, settings: Settings) -> str:
    """Return the link, or "" for channels other than mail, since those may be shared chat rooms."""
    if channel != MAIL or not settings.base_url:
        return ""
    return f"{settings.base_url}/unsubscribe/{tokens.unsubscribe_secret(user)}"
