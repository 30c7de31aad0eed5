"""Merge the sites that an earlier release stored under several spellings of one address. It raises no alert."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Q

from pubwatch.service.models import Event, Site, Subscription
from pubwatch.service.sites import moves
from pubwatch.watchlist.labels import distinct_tags


def merge_duplicate_sites() -> None:
    """Give a key to each site that has none. Sites that would share one become one."""
    groups = defaultdict(list)
    for id_, url, scope in Site.objects.filter(key=None).values_list("id", "url", "scope"):
        groups[Site.make_key(url, scope)].append(id_)
    for key, ids in groups.items():
        with transaction.atomic():
            heir, *others = sorted(Site.objects.filter(Q(id__in=ids) | Q(key=key)), key=_fitness, reverse=True)
            for site in others:
                _merge(site, heir)
            Site.objects.filter(id=heir.id).update(key=key)
            for each in heir.subscriptions.all():
                Subscription.objects.filter(id=each.id).update(tags=distinct_tags(each.tags))


def _fitness(site: Site) -> tuple[bool, bool, bool, float, int]:
    """The spelling that is kept is one that works, and whose stored pages are the latest."""
    checked = site.checked_at.timestamp() if site.checked_at else 0
    return site.has_baseline, not site.trouble, site.pages.exclude(index="").exists(), checked, -site.id


def _merge(site: Site, heir: Site) -> None:
    # Papers that only this spelling has stay in the folder, and are not news when the heir lists them.
    site.citations.exclude(publication__in=heir.citations.values("publication")).update(listed=False)
    # Its followers would otherwise be told that it has recovered.
    site.events.filter(kind__in=(Event.Kind.FAILING, Event.Kind.RECOVERED)).delete()
    if site.render and not heir.render and site.subscriptions.exists():
        Site.objects.filter(id=heir.id).update(render=True)
    moves.merge(site, heir)
