"""Look up objects that a user owns. Another user's object gives a 404."""

from typing import cast
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from pubwatch.service.models import Crawl, Department, Entry, Member, Subscription, Token, User


def current_user(request: HttpRequest) -> User:
    """Return the logged-in user. The middleware ensures one, unless the view is `login_not_required`."""
    return cast("User", request.user)


def own_entry(user: User, publication: UUID) -> Entry:
    return get_object_or_404(Entry, user=user, is_present=True, publication=publication)


def own_site(user: User, id_: int) -> Subscription:
    return get_object_or_404(Subscription.objects.select_related("site"), user=user, id=id_)


def own_crawl(user: User, id_: int) -> Crawl:
    return get_object_or_404(Crawl, user=user, id=id_)


def own_department(user: User, id_: int) -> Department:
    return get_object_or_404(Department, user=user, id=id_)


def own_member(user: User, id_: int) -> Member:
    return get_object_or_404(Member, department__user=user, id=id_)


def own_token(user: User, id_: int) -> Token:
    return get_object_or_404(Token, user=user, id=id_)
