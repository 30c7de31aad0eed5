"""Create, change, find and end subscriptions."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from pubwatch import scan
from pubwatch.errors import InputError
from pubwatch.fetch import page_key, site_key
from pubwatch.fetch.browser.renderer import find_browser
from pubwatch.fetch.failures import BrowserError
from pubwatch.service.folder import sync
from pubwatch.service.models import Member, News, Site, Subscription, User
from pubwatch.service.researchers import people
from pubwatch.settings import ScopeName, Settings
from pubwatch.watchlist.addresses import parse_address
from pubwatch.watchlist.labels import clean_name, clean_tags


def set_paused(subscription: Subscription, is_paused: bool) -> None:
    _update(subscription, is_paused=is_paused)


@transaction.atomic
def accept_loss(subscription: Subscription) -> None:
    """Accept that the site's main list is gone for good. Other followers are still warned."""
    if not Site.objects.filter(id=subscription.site_id, lost_list__isnull=False).exists():
        raise InputError("This site has not lost its main list.")
    subscription.accepts_loss = True
    subscription.save(update_fields=["accepts_loss"])
    # Forget the warning, or the user would never be told of the site's next failure.
    warnings = subscription.user.news.filter(
        event__site=subscription.site_id, kind__in=(News.Kind.FAILING, News.Kind.RECOVERED)
    )
    warnings.exclude(digest__isnull=False, digest__sent_at=None).delete()


@transaction.atomic
def set_name_and_tags(
    subscription: Subscription, *, researcher: str | None = None, tags: Sequence[str] | None = None
) -> None:
    """Replace the name, the tags or both. None leaves a value unchanged."""
    name = subscription.researcher if researcher is None else clean_name(researcher)
    labels = name, subscription.tags if tags is None else clean_tags(tags)
    if name != subscription.researcher:
        _update(subscription, person_name=None)
    if labels != (subscription.researcher, subscription.tags):
        people.mark_stale(subscription.user_id, subscription.person_id)
        _update(subscription, researcher=labels[0], tags=labels[1])
        # The name may be an author whom the items leave out, and a harvester must hear of other tags.
        for each in (subscription, *subscription.marked_lists.all()):
            sync.update_site(each)


def name_after_record(site: Site, followers: Iterable[Subscription]) -> None:
    """Give the name in an ORCID record that has been read to those of its subscriptions that have no name."""
    if site.orcid and (unnamed := [each for each in followers if not (each.researcher or each.part_of_id)]):
        name = site.pages.filter(data__format="orcid").values_list("data__extraction__masthead__owner", flat=True)
        for subscription in unnamed:
            set_name_and_tags(subscription, researcher=name.first())


def may_set_render(subscription: Subscription) -> bool:
    """Rendering affects all followers, so only the operator or a site's sole follower may change it."""
    return subscription.user.is_staff or subscription.site.subscriptions.count() == 1


@transaction.atomic
def set_render(subscription: Subscription, render: bool, settings: Settings) -> None:
    """Turn rendering on or off for a site and, where the user may change them, for its marked lists."""
    if render == subscription.site.render:
        return
    if not may_set_render(subscription):
        raise InputError("Others follow this site too, so only the operator can change whether it is rendered.")
    if render:
        try:
            find_browser(settings)
        except BrowserError:
            raise InputError("This service has no browser: ask its operator to install one.") from None
    for each in filter(may_set_render, [subscription, *subscription.marked_lists.all()]):
        _switch_render(each.site, render)


def build_target(
    url: str, scope: ScopeName | None, external: bool | None, max_pages: int | None, render: bool | None = None
) -> scan.Site:
    """Build a scan target. None keeps the stored option, so that one user's `add` does not undo another's."""
    site = Site.objects.filter(key=Site.make_key(url, scope)).first() or Site()
    external = site.external if external is None else external
    return scan.Site(url, scope, external, max_pages or site.max_pages, site.render if render is None else render)


@transaction.atomic
def follow(
    user: User,
    raw: str,
    target: scan.Site,
    *,
    researcher: str = "",
    tags: Sequence[str] = (),
    keeps_labels: bool = False,
) -> bool:
    """Subscribe to a site, or update the subscription. Return True if it is new.

    With `keeps_labels`, the subscription gains the tags, and takes the name only if it has none.
    """
    options = {"external": target.external, "max_pages": target.max_pages}
    identity = {"url": target.url, "scope": target.scope or "", "host": page_key(target.url).host}
    site, _ = Site.objects.update_or_create(
        key=Site.make_key(target.url, target.scope),
        defaults=options,
        create_defaults=options | identity | {"due_at": timezone.now()},
    )
    _try_spelling(site, raw, target.url)
    _switch_render(site, target.render)
    subscription, is_new = Subscription.objects.get_or_create(user=user, site=site, defaults={"url": raw})
    name = (keeps_labels and subscription.researcher) or researcher or None
    all_tags = [*subscription.tags, *tags] if keeps_labels or not tags else tags
    set_name_and_tags(subscription, researcher=name, tags=all_tags)
    if is_new:
        people.mark_stale(user.id)
        name_after_record(site, [subscription])
        sync.update_site(subscription)
    return is_new


def find_by_id(user: User, id_: int) -> Subscription | None:
    """Return the user's subscription that has this id, or into which that one was merged."""
    followed = user.subscriptions.select_related("site")
    heirs = (each for each in followed.exclude(former_ids=[]).iterator() if id_ in each.former_ids)
    return followed.filter(id=id_).first() or next(heirs, None)


def index_by_key(user: User) -> dict[str, Subscription]:
    """Return the user's subscriptions by the keys of their sites' addresses, present and former."""
    followed = list_all(user)
    former = {Site.make_key(url, each.site.scope): each for each in followed for url in each.former_urls}
    return former | {Site.make_key(each.site.url, each.site.scope): each for each in followed}


def file_url(path: Path) -> str:
    return (path.parent.resolve() / path.name).as_uri()


@transaction.atomic
def unfollow(user: User, raw: str) -> None:
    for subscription in find_by_url(user, raw):
        unsubscribe(subscription)


@transaction.atomic
def unsubscribe(subscription: Subscription) -> None:
    """Unsubscribe. A site that nobody follows loses its pages, but its publications keep their ids."""
    for part in subscription.marked_lists.all():
        unsubscribe(part)
    site, papers = subscription.site, list(subscription.entries.values_list("publication", flat=True))
    sync.keep_starred(subscription)
    subscription.members.update(status=Member.Status.REJECTED)  # or their department's next survey would add them again
    subscription.delete()
    people.mark_stale(subscription.user_id)
    sync.update_entries(subscription.user, papers)
    if not site.subscriptions.exists():
        site.pages.all().delete()
        _reset(site)


def find_by_url(user: User, raw: str) -> list[Subscription]:
    """Return the user's subscriptions to a URL in any spelling, one for each scope, or to a local file.

    An address from which a site has moved still finds it.
    """
    followed = list_all(user)
    files = [each for each in followed if each.site.is_file]
    found = [each for each in files if "\0" not in raw and each.site.url in (raw, file_url(Path(raw)))]
    if not found and not (raw.startswith("file:") or os.path.isfile(raw)):  # noqa: PTH113 - it never raises
        # A stored address may be one that is no longer taken, such as that of a mistyped ORCID iD.
        stored = next((each.site.url for each in followed if each.site.url == raw), None)
        key = site_key(stored or parse_address(raw).canonical)
        found = [each for each in followed if site_key(each.site.url) == key]
        found = found or [each for each in followed if key in map(site_key, each.former_urls)]
    if not found:
        raise InputError(f"You do not watch {raw}: `pubwatch sites` lists the sites that you do.")
    return found


def select(user: User, urls: Sequence[str], tags: Sequence[str]) -> list[Subscription]:
    """Return the subscriptions that match one of the URLs and one of the tags. An empty list matches all."""
    everything = list_all(user)
    known = {tag.casefold() for subscription in everything for tag in subscription.tags}
    for tag in tags:
        if tag.casefold() not in known:
            raise InputError(f"No site has the tag {tag}: `pubwatch sites` lists the sites with their tags.")
    wanted = {tag.casefold() for tag in tags}
    subscriptions = [subscription for url in urls for subscription in find_by_url(user, url)] or everything
    return [each for each in subscriptions if not wanted or wanted.intersection(map(str.casefold, each.tags))]


def list_all(user: User) -> list[Subscription]:
    return list(user.subscriptions.select_related("site").order_by("id"))


def _update(subscription: Subscription, **values: object) -> None:
    """Update the subscription and its marked lists."""
    Subscription.objects.filter(Q(id=subscription.id) | Q(part_of=subscription)).update(**values)
    subscription.refresh_from_db(fields=list(values))


def _try_spelling(site: Site, raw: str, url: str) -> None:
    """Fetch a site by a new spelling of its address, such as one with www, unless the present one works."""
    from pubwatch.service.sites import moves  # here, because it imports this module

    is_new = url != site.url and not site.subscriptions.filter(url=raw).exists()
    if not is_new or (site.subscriptions.exists() and not site.trouble):
        return
    if site.has_baseline:
        moves.begin(site, url)
    else:
        site.url, site.due_at, site.checked_at, site.trouble = url, timezone.now(), None, ""
        site.save(update_fields=("url", "due_at", "checked_at", "trouble"))


def _switch_render(site: Site, render: bool) -> None:
    """Set the option and make the site due. Rendered pages are deleted, as a plain check would miss their lists."""
    if render != site.render:
        site.render, site.due_at = render, timezone.now()
        site.save(update_fields=("render", "due_at"))
        site.pages.filter(data__rendering__is_rendered=True).delete()


def _reset(site: Site) -> None:
    """Reset every field to its default, except those that identify the site."""
    host = page_key(site.url).host
    Site(id=site.id, url=site.url, key=site.key, scope=site.scope, host=host, due_at=timezone.now()).save()
