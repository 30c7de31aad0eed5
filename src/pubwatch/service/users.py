"""Adding, finding and removing users."""

from django.db import transaction

from pubwatch.errors import InputError
from pubwatch.service.models import User

FIRST_USER = "me"


@transaction.atomic
def first() -> User:
    return User.objects.order_by("id").first() or User.objects.create_user(FIRST_USER)


def named(name: str) -> User:
    if user := User.objects.filter(username__iexact=User.normalize_username(name)).first():
        return user
    raise InputError(f"There is no user {name}: `pubwatch user list` lists the users.")
