"""Adding sites for a user of the web app or the API, who has limits that the command line has not."""

from collections.abc import Sequence

from django.db import transaction

from pubwatch import scan
from pubwatch.errors import InputError
from pubwatch.formats.records import one_line
from pubwatch.service.models import Subscription, User
from pubwatch.service.sites.subscriptions import follow
from pubwatch.service.sites.validation import address_of, name_of, tags_of
from pubwatch.settings import Settings


def add_site(
    user: User, typed: str, settings: Settings, *, researcher: str = "", tags: Sequence[str] = ()
) -> tuple[Subscription, bool]:
    """Follow a site for a user of the service. True if it is new to them. Otherwise it gains the name and tags."""
    return subscribe(user, typed, scan.Site(address_of(typed)), settings, researcher=researcher, tags=tags)


@transaction.atomic
def subscribe(
    user: User, typed: str, target: scan.Site, settings: Settings, *, researcher: str = "", tags: Sequence[str] = ()
) -> tuple[Subscription, bool]:
    """As `follow`, but within the user's limits, and a site that anybody follows keeps its options."""
    followers = Subscription.objects.filter(site__url=target.url, site__scope=target.scope or "").select_related("site")
    own, first = followers.filter(user=user).first(), followers.first()
    if not own and not room_for(user, settings):
        raise InputError(no_room(settings))
    name, labels = name_of(researcher), tags_of([*tags, *(own.tags if own else ())])
    is_new = follow(user, one_line(typed), first.site.target if first else target, researcher=name, tags=labels)
    return followers.get(user=user), is_new


@transaction.atomic
def mark_as_list(parent: Subscription, typed: str, settings: Settings) -> Subscription:
    """Follow one page as a part of a site. It is a site of its own, so the site's other followers see no change."""
    url = address_of(typed)
    part, is_new = subscribe(parent.user, url, scan.Site(url, "list", render=parent.site.render), settings)
    if not is_new and part.part_of_id != parent.id:
        raise InputError(f"You already follow that page as a list, under {(part.part_of or part).name}.")
    part.part_of, part.researcher, part.tags, part.is_paused = parent, parent.researcher, parent.tags, parent.is_paused
    part.save()
    return part


def room_for(user: User, settings: Settings) -> int:
    """How many more sites the user may follow."""
    return max(0, settings.max_sites - user.subscriptions.count())


def no_room(settings: Settings) -> str:
    return f"You have reached the limit of sites, which is {settings.max_sites:,}: remove one to make room."
