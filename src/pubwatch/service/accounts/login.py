"""Password authentication, with rate limits."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.contrib.auth.hashers import make_password

from pubwatch.errors import InputError
from pubwatch.service.accounts import users
from pubwatch.service.accounts.rate_limits import RateLimit
from pubwatch.service.models import Attempt, User

WINDOW_MINUTES = 15
USER_LIMIT = RateLimit("log-in as", 10, timedelta(minutes=WINDOW_MINUTES))
CLIENT_LIMIT = RateLimit("log-in from", 30, timedelta(minutes=WINDOW_MINUTES))
#: Users may share a mail address, and each password check is slow.
MAX_CANDIDATES = 5


class TooManyAttemptsError(InputError):
    def __init__(self) -> None:
        super().__init__(f"There have been too many attempts. Try again in {WINDOW_MINUTES} minutes.")


def authenticate(name: str, password: str, client: str) -> User | None:
    """Return the user with this name or mail address and password. Only failures count towards the limits."""
    if not (attempt := CLIENT_LIMIT.admit(client_key(client))):
        raise TooManyAttemptsError
    if not (candidates := find_users(name)):
        if not USER_LIMIT.admit(f"nobody {name.casefold()}"):
            raise TooManyAttemptsError
        make_password(password)  # take as long as for a user who exists
    if user := _match_password(candidates, password):
        attempt.delete()
    return user


def check_password(user: User, password: str) -> bool:
    return _match_password([user], password) is not None


def _match_password(candidates: list[User], password: str) -> User | None:
    """Return the first candidate with this password. A match is not a failure for the others."""
    failures: list[Attempt] = []
    for user in candidates:
        if not (attempt := USER_LIMIT.admit(str(user.id))):
            continue
        if user.check_password(password):
            reset_attempts(user)
            for failure in failures:
                failure.delete()
            return user
        failures.append(attempt)
    if len(failures) < len(candidates):
        raise TooManyAttemptsError
    return None


def reset_attempts(user: User) -> None:
    USER_LIMIT.forget(str(user.id))


def find_users(name: str) -> list[User]:
    active = User.objects.filter(is_active=True).order_by("id")
    named = [user for user in users.find_by_name(name) if user.is_active]
    return list(dict.fromkeys([*named, *active.exclude(email="").filter(email__iexact=name)[:MAX_CANDIDATES]]))


def client_key(client: str) -> str:
    """Return the rate-limit key for an IP address. For IPv6 it is the /64, since one machine can use all of it."""
    try:
        address = ip_address(client)
    except ValueError:
        return client
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return client
