"""Add sites within the limits that apply to users of the web app and the API, but not to the command line."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction

from pubwatch import scan
from pubwatch.errors import InputError
from pubwatch.service.models import Site, Subscription, User
from pubwatch.service.sites.subscriptions import follow
from pubwatch.settings import Settings
from pubwatch.watchlist.addresses import parse_address


def add_site(
    user: User, raw: str, settings: Settings, *, researcher: str = "", tags: Sequence[str] = ()
) -> tuple[Subscription, bool]:
    """Follow a site, or add to its tags. Return the subscription and whether it is new."""
    address = parse_address(raw)
    target = scan.Site(address.canonical)
    return subscribe(user, address.url, target, settings, researcher=researcher or address.name, tags=tags)


@transaction.atomic
def subscribe(
    user: User, raw: str, target: scan.Site, limits: Settings | None, *, researcher: str = "", tags: Sequence[str] = ()
) -> tuple[Subscription, bool]:
    """Call `follow` within the user's limits, if any. A site that is already followed keeps its options and name."""
    followers = Subscription.objects.filter(site__key=Site.make_key(target.url, target.scope)).select_related("site")
    if limits and not followers.filter(user=user).exists() and not remaining_sites(user, limits):
        raise InputError(limit_message(limits))
    if first := followers.first():
        target = replace(first.site.target, url=target.url)
    is_new = follow(user, raw, target, researcher=researcher, tags=tags, keeps_labels=True)
    return followers.get(user=user), is_new


@transaction.atomic
def mark_as_list(parent: Subscription, url: str, limits: Settings | None) -> Subscription:
    """Follow a page as part of a site. It is stored as a separate site, so other followers are unaffected."""
    part, is_new = subscribe(parent.user, url, scan.Site(url, "list", render=parent.site.render), limits)
    if not is_new and part.part_of_id != parent.id:
        raise InputError(f"You already follow that page as a list, under {(part.part_of or part).name}.")
    part.part_of, part.researcher, part.tags, part.is_paused = parent, parent.researcher, parent.tags, parent.is_paused
    part.save()
    return part


def remaining_sites(user: User, settings: Settings) -> int:
    """Return how many more sites the user may follow."""
    return max(0, settings.max_sites - user.subscriptions.count())


def limit_message(settings: Settings) -> str:
    return f"You have reached the limit of sites, which is {settings.max_sites:,}: remove one to make room."
