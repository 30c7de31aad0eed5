"""Telling who somebody is by their password, with limits on guessing."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.contrib.auth.hashers import make_password

from pubwatch.errors import InputError
from pubwatch.service.accounts.rate_limits import Limit
from pubwatch.service.models import User

MINUTES = 15
AS_USER = Limit("log-in as", 10, timedelta(minutes=MINUTES))
FROM_CLIENT = Limit("log-in from", 30, timedelta(minutes=MINUTES))
#: Several users may have one mail address, and each password that is tried takes a while.
MOST_CANDIDATES = 5


class TooManyAttemptsError(InputError):
    def __init__(self) -> None:
        super().__init__(f"There have been too many attempts. Try again in {MINUTES} minutes.")


def identify(name: str, password: str, client: str) -> User | None:
    """The user with this name or mail address, and this password. Only failures count towards the limits."""
    if not (attempt := FROM_CLIENT.admit(network_of(client))):
        raise TooManyAttemptsError
    if not (candidates := known_as(name)):
        if not AS_USER.admit(f"nobody {name.casefold()}"):
            raise TooManyAttemptsError
        make_password(password)  # it takes as long as for a user who exists
    user = next((user for user in candidates if has_password(user, password)), None)
    if user:
        attempt.delete()
    return user


def has_password(user: User, password: str) -> bool:
    if not AS_USER.admit(str(user.id)):
        raise TooManyAttemptsError
    if is_right := user.check_password(password):
        forgive(user)
    return is_right


def forgive(user: User) -> None:
    AS_USER.forget(str(user.id))


def known_as(name: str) -> list[User]:
    active = User.objects.filter(is_active=True).order_by("id")
    named = active.filter(username__iexact=User.normalize_username(name))
    return list(dict.fromkeys([*named, *active.exclude(email="").filter(email__iexact=name)[:MOST_CANDIDATES]]))


def network_of(client: str) -> str:
    """What a client's attempts count against. One IPv6 machine can choose among a whole /64."""
    try:
        address = ip_address(client)
    except ValueError:
        return client
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return client
