"""Add sites within the limits that apply to users of the web app and the API, but not to the command line."""

from collections.abc import Sequence

from django.db import transaction

from pubwatch import scan
from pubwatch.errors import InputError
from pubwatch.formats.records import one_line
from pubwatch.service.models import Subscription, User
from pubwatch.service.sites.subscriptions import follow
from pubwatch.service.sites.validation import clean_name, clean_tags, clean_url
from pubwatch.settings import Settings


def add_site(
    user: User, raw: str, settings: Settings, *, researcher: str = "", tags: Sequence[str] = ()
) -> tuple[Subscription, bool]:
    """Follow a site, or update its name and tags. Return the subscription and whether it is new."""
    return subscribe(user, raw, scan.Site(clean_url(raw)), settings, researcher=researcher, tags=tags)


@transaction.atomic
def subscribe(
    user: User, raw: str, target: scan.Site, settings: Settings, *, researcher: str = "", tags: Sequence[str] = ()
) -> tuple[Subscription, bool]:
    """Call `follow` within the user's limits. A site that is already followed keeps its options."""
    followers = Subscription.objects.filter(site__url=target.url, site__scope=target.scope or "").select_related("site")
    own, first = followers.filter(user=user).first(), followers.first()
    if not own and not remaining_sites(user, settings):
        raise InputError(limit_message(settings))
    name, labels = clean_name(researcher), clean_tags([*tags, *(own.tags if own else ())])
    is_new = follow(user, one_line(raw), first.site.target if first else target, researcher=name, tags=labels)
    return followers.get(user=user), is_new


@transaction.atomic
def mark_as_list(parent: Subscription, raw: str, settings: Settings) -> Subscription:
    """Follow a page as part of a site. It is stored as a separate site, so other followers are unaffected."""
    url = clean_url(raw)
    part, is_new = subscribe(parent.user, url, scan.Site(url, "list", render=parent.site.render), settings)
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
