"""Look up objects that a user owns. Another user's object gives a 404."""

from typing import cast

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from pubwatch.service.folder.lookup import find_entry
from pubwatch.service.models import Crawl, Department, Entry, Member, Researcher, Subscription, Token, User
from pubwatch.service.researchers import queries
from pubwatch.service.sites.subscriptions import find_by_id


def current_user(request: HttpRequest) -> User:
    """Return the logged-in user. The middleware ensures one, unless the view is `login_not_required`."""
    return cast("User", request.user)


def own_entry(user: User, id_or_key: str) -> Entry:
    if not (row := find_entry(user, id_or_key)):
        raise Http404
    return row


def own_site(user: User, id_: int) -> Subscription:
    if not (subscription := find_by_id(user, id_)):
        raise Http404
    return subscription


def own_crawl(user: User, id_: int) -> Crawl:
    return get_object_or_404(Crawl, user=user, id=id_)


def own_department(user: User, id_: int) -> Department:
    return get_object_or_404(Department, user=user, id=id_)


def own_member(user: User, id_: int) -> Member:
    return get_object_or_404(Member, department__user=user, id=id_)


def own_researcher(user: User, id_: int) -> Researcher:
    if not (researcher := queries.find_by_id(user, id_)):
        raise Http404
    return researcher


def own_token(user: User, id_: int) -> Token:
    return get_object_or_404(Token, user=user, id=id_)
