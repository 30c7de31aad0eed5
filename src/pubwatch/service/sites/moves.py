"""Moves a site to a new address, with its followers and its history.

A move has two steps. `begin` points the site's next check at the new address. That check holds the new host's lease,
announces what was added meanwhile to the site's own followers, and calls `complete`.
"""

from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.db.models import Min
from django.utils import timezone

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, page_key
from pubwatch.service.folder import sync
from pubwatch.service.models import Event, Site, Subscription
from pubwatch.service.researchers import people
from pubwatch.service.sites import subscriptions, user_limits
from pubwatch.settings import Settings
from pubwatch.watchlist.labels import distinct_tags


def begin(site: Site, url: str) -> None:
    site.moved_to, site.is_moving, site.host = url, True, page_key(url).host
    site.due_at, site.crawled_at = timezone.now(), None
    site.save(update_fields=("moved_to", "is_moving", "host", "due_at", "crawled_at"))


@transaction.atomic
def accept(subscription: Subscription, url: str, settings: Settings) -> Subscription:
    """Follow the address that a site offers, and return the subscription that does.

    No check has confirmed it, so a site that others follow stays where it is for them.
    """
    site = Site.objects.get(id=subscription.site_id)
    if url == site.url:  # the form was sent twice
        return subscription
    if not url or url != site.moved_to:
        raise InputError("The site no longer gives that address.")
    url = canonical_url(url)
    if site.subscriptions.count() == 1 or Site.make_key(url, site.scope) == site.key:
        begin(site, url)
        return subscription
    target = replace(site.target, url=url)
    # One site replaces another, so the user's limit is no obstacle.
    room = replace(settings, max_sites=subscription.user.subscriptions.count() + 1)
    heir, _ = user_limits.subscribe(subscription.user, url, target, room)
    subscription.former_urls = [*subscription.former_urls, site.url]
    _hand_over(subscription, heir)
    subscriptions.unsubscribe(subscription)
    return heir


def complete(site: Site, now: datetime) -> tuple[Site, Event]:
    """Give a moving site its new address. Return the site that has it, which may have been followed already."""
    url, key = site.moved_to, Site.make_key(site.moved_to, site.scope)
    for subscription in site.subscriptions.all():
        subscription.former_urls = [*subscription.former_urls, site.url]
        subscription.save(update_fields=["former_urls"])
    other = Site.objects.filter(key=key).exclude(id=site.id).first()
    if other and other.has_baseline:
        merge(site, other)
        other.due_at = now  # its own followers may not have heard yet of what this check found
        other.save(update_fields=["due_at"])
        site = other
    else:
        if other:
            merge(other, site)
        site.url, site.key, site.moved_to, site.is_moving, site.probed_at = url, key, "", False, None
        site.save(update_fields=("url", "key", "moved_to", "is_moving", "probed_at"))
    return site, Event.objects.create(site=site, kind=Event.Kind.MOVED, detail=url, at=now)


def merge(source: Site, heir: Site) -> None:
    """Give a site's followers and history to another, and delete it."""
    papers, followers = list(source.citations.values_list("publication", flat=True)), []
    for subscription in source.subscriptions.select_related("user"):
        followers.append(subscription.user)
        sync.keep_starred(subscription)
        if twin := heir.subscriptions.filter(user=subscription.user).first():
            _hand_over(subscription, twin)
            subscription.delete()
        else:
            Subscription.objects.filter(id=subscription.id).update(site=heir, accepts_loss=False)
    for paper, seen in source.citations.values_list("publication").annotate(Min("first_seen")):
        heir.citations.filter(publication=paper, first_seen__gt=seen).update(first_seen=seen)
    # The heir's own check finds what is listed now, so that it is news to those who followed only the heir.
    source.citations.filter(listed=False).update(site=heir)
    source.events.update(site=heir)
    Site.objects.filter(id=source.id).delete()
    papers += heir.citations.values_list("publication", flat=True)
    for user in followers:
        sync.update_entries(user, papers)


def _hand_over(old: Subscription, heir: Subscription) -> None:
    """Add what a user has set on one subscription to another of theirs."""
    if not heir.researcher and old.researcher:
        heir.researcher, heir.person, heir.person_name = old.researcher, old.person, old.person_name
    people.mark_stale(heir.user_id)
    heir.tags = distinct_tags([*heir.tags, *old.tags])
    heir.not_lists = sorted({*heir.not_lists, *old.not_lists})
    heir.former_urls = sorted({*heir.former_urls, *old.former_urls})
    heir.former_ids = sorted({*heir.former_ids, *old.former_ids, old.id})
    heir.part_of = heir.part_of if old.part_of_id else None  # a site of its own stays one
    heir.added_at, heir.is_paused = min(heir.added_at, old.added_at), heir.is_paused and old.is_paused
    heir.save()
    old.marked_lists.exclude(id=heir.id).update(part_of=heir)
    old.members.update(subscription=heir)
    old.crawls.update(subscription=heir)
