"""The links from a digest to the web app."""

from dataclasses import replace

from pubwatch.service.accounts import tokens
from pubwatch.service.delivery.smtp import MAIL
from pubwatch.service.models import LastSetting, User
from pubwatch.settings import Settings

BASE_URL = "base URL"


def remember_base_url(url: str) -> None:
    """Store the address at which the web app is served. An unchanged one takes no write lock."""
    if LastSetting.load(BASE_URL) != url:
        LastSetting.store(BASE_URL, url)


def with_base_url(settings: Settings) -> Settings:
    """Return the settings with the address that `serve` last had, unless they have one."""
    return replace(settings, base_url=settings.base_url or LastSetting.load(BASE_URL))


def unsubscribe_url(user: User, channel: str, settings: Settings) -> str:
    """Return the link, or "" for channels other than mail, since those may be shared chat rooms."""
    if channel != MAIL or not settings.base_url:
        return ""
    return f"{settings.base_url}/unsubscribe/{tokens.unsubscribe_secret(user)}"
