"""Add, find, change and remove users."""

import re
from dataclasses import asdict, dataclass

from django.db import transaction
from django.db.models import Q

from pubwatch.errors import InputError
from pubwatch.service.delivery import outbox
from pubwatch.service.delivery.smtp import MAIL
from pubwatch.service.models import News, User
from pubwatch.service.sites import subscriptions
from pubwatch.settings import MAIL_ADDRESS

FIRST_USER = "me"
#: "ada", "k.moss" or "佐藤": Django's rule, except that a name cannot start like a command-line flag.
NAME = re.compile(r"\w[\w.@+-]{0,149}")


@dataclass(frozen=True, slots=True)
class Preferences:
    """Fields of a `User` to set. None leaves one as it is."""

    email: str | None = None
    frequency: str | None = None
    keywords: list[str] | None = None
    wants_published: bool | None = None


def get_operator() -> User:
    """Return the operator, creating one if there are no users."""
    if user := _appoint_operator():  # usually read-only, so it needs no write lock
        return user
    with transaction.atomic():
        return _appoint_operator() or User.objects.create_user(FIRST_USER, is_staff=True)


def list_all() -> list[User]:
    return list(User.objects.order_by("id"))


def get_by_name(name: str) -> User:
    if found := find_by_name(name):
        return found[0]
    raise InputError(f"There is no user {name}: `pubwatch user list` lists the users.")


@transaction.atomic
def add(name: str, wishes: Preferences) -> User:
    if not NAME.fullmatch(User.normalize_username(name)):
        raise InputError(f"{name!r} cannot be a user's name: use one word of letters, digits and . _ - + @")
    if is_taken(name):
        raise InputError(f"There is a user {name} already: `pubwatch user set {name}` changes them.")
    change(user := User.objects.create_user(name, is_staff=not _appoint_operator()), wishes)
    return user


@transaction.atomic
def change(user: User, wishes: Preferences) -> None:
    """Update the user. Unsent digests go to the new address, or are deleted if no longer wanted."""
    if wishes.email and not MAIL_ADDRESS.fullmatch(wishes.email):
        raise InputError(f"{wishes.email!r} is not a mail address such as ada@example.org.")
    given = {field: value for field, value in asdict(wishes).items() if value is not None}
    if wishes.email is not None:
        given |= {"pending_email": "", "link_error": ""}
    for field, value in given.items():
        setattr(user, field, value)
    user.save(update_fields=given)
    if user.frequency == User.Frequency.NEVER:
        outbox.discard(user, Q())
    if not user.email:
        outbox.discard(user, Q(channel=MAIL))
    if not user.wants_published:
        user.news.filter(kind=News.Kind.PUBLISHED, digest=None).delete()


def set_pending_email(user: User, address: str) -> None:
    user.pending_email = address
    user.save(update_fields=["pending_email"])


@transaction.atomic
def replace_email(user: User, address: str) -> str:
    """Set the address. Return the one that it replaced, or "" if there was none or it is the same."""
    user.refresh_from_db()
    old_address = user.email
    change(user, Preferences(email=address))
    return "" if old_address == address else old_address


@transaction.atomic
def remove(user: User) -> None:
    user.entries.all().delete()  # first, to avoid a folder sync for each subscription that ends
    for subscription in user.subscriptions.filter(part_of=None).select_related("site"):
        subscriptions.unsubscribe(subscription)
    user.delete()
    _appoint_operator()


def find_by_name(name: str) -> list[User]:
    """Return the user with exactly this name, or else those whose names differ from it only in case."""
    if exact := list(User.objects.filter(username=User.normalize_username(name))):
        return exact
    folded, names = _fold(name), User.objects.values_list("id", "username")  # SQLite folds only ASCII
    return list(User.objects.filter(id__in=[id_ for id_, each in names if _fold(each) == folded]).order_by("id"))


def is_taken(name: str) -> bool:
    return bool(find_by_name(name))


def any_expects_mail() -> bool:
    return User.objects.exclude(email="").exclude(frequency=User.Frequency.NEVER).exists()


def delivery_error(user: User) -> str:
    """Return the error of the user's latest digest that waits for a retry or is undelivered, or ""."""
    failed = user.digests.filter(sent_at=None).exclude(trouble="")
    return failed.order_by("-id").values_list("trouble", flat=True).first() or ""


def _appoint_operator() -> User | None:
    if (user := User.objects.order_by("id").first()) and not user.is_staff:
        user.is_staff = True
        user.save(update_fields=["is_staff"])
    return user


def _fold(name: str) -> str:
    return User.normalize_username(name).casefold()
