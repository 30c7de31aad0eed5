"""Following and leaving sites."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from pubwatch import scan
from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, page_key
from pubwatch.fetch.browser.renderer import find_browser
from pubwatch.fetch.failures import BrowserError
from pubwatch.service.folder import sync
from pubwatch.service.models import Member, Site, Subscription, User
from pubwatch.service.sites.validation import name_of, tags_of
from pubwatch.settings import ScopeName, Settings


def set_paused(subscription: Subscription, is_paused: bool) -> None:
    _change(subscription, is_paused=is_paused)


def describe(subscription: Subscription, *, researcher: str | None = None, tags: Sequence[str] | None = None) -> None:
    """Replace the name, the tags or both. What is None stays."""
    name = subscription.researcher if researcher is None else name_of(researcher)
    _change(subscription, researcher=name, tags=subscription.tags if tags is None else tags_of(tags))


def may_set_render(subscription: Subscription) -> bool:
    """It changes what all of a site's followers see, so it is left to the operator unless there is only one."""
    return subscription.user.is_staff or subscription.site.subscriptions.count() == 1


@transaction.atomic
def set_render(subscription: Subscription, render: bool, settings: Settings) -> None:
    """For a user of the service. The pages that they have marked as the site's lists go along, where they may."""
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


def target_of(
    url: str, scope: ScopeName | None, external: bool | None, max_pages: int | None, render: bool | None = None
) -> scan.Site:
    """An option that is None stays as the site has it, so that one user's `add` does not undo another's."""
    site = Site.objects.filter(url=url, scope=scope or "").first() or Site()
    external = site.external if external is None else external
    return scan.Site(url, scope, external, max_pages or site.max_pages, site.render if render is None else render)


@transaction.atomic
def follow(
    user: User,
    typed: str,
    target: scan.Site,
    *,
    researcher: str = "",
    tags: Sequence[str] = (),
    keeps_tags: bool = False,
) -> bool:
    """Subscribe to a site, or change the subscription's options. True if it is a new one."""
    options = {"external": target.external, "max_pages": target.max_pages}
    site, _ = Site.objects.update_or_create(
        url=target.url,
        scope=target.scope or "",
        defaults=options,
        create_defaults=options | {"host": page_key(target.url).host, "due_at": timezone.now()},
    )
    _switch_render(site, target.render)
    subscription, is_new = Subscription.objects.get_or_create(user=user, site=site, defaults={"url": typed})
    subscription.researcher = researcher or subscription.researcher
    subscription.tags = sorted({*tags, *subscription.tags} if keeps_tags or not tags else set(tags))
    subscription.save()
    subscription.marked_lists.update(researcher=subscription.researcher, tags=subscription.tags)
    if is_new:
        sync.refile_site(subscription)
    return is_new


@transaction.atomic
def unfollow(user: User, typed: str) -> None:
    for subscription in named(user, typed):
        end(subscription)


@transaction.atomic
def end(subscription: Subscription) -> None:
    """Unsubscribe. A site that nobody follows loses its pages, but its publications keep their ids."""
    for part in subscription.marked_lists.all():
        end(part)
    site, papers = subscription.site, list(subscription.entries.values_list("publication", flat=True))
    sync.keep_starred(subscription)
    subscription.members.update(status=Member.Status.REJECTED)  # or their department's next survey would add them again
    subscription.delete()
    sync.refile(subscription.user, papers)
    if not site.subscriptions.exists():
        site.pages.all().delete()
        _start_afresh(site)


def named(user: User, typed: str) -> list[Subscription]:
    """The user's subscriptions to a URL, with or without its scheme and last slash. There is one for each scope."""
    url = canonical_url(typed)
    subscriptions = followed(user)
    exact = [subscription for subscription in subscriptions if subscription.site.url == url]
    found = exact or [subscription for subscription in subscriptions if _bare(subscription.site.url) == _bare(url)]
    if not found:
        raise InputError(f"You do not watch {typed}: `pubwatch sites` lists the sites that you do.")
    return found


def chosen(user: User, urls: Sequence[str], tags: Sequence[str]) -> list[Subscription]:
    """The subscriptions to any of these URLs that have any of these tags. No URL, or no tag, means any."""
    everything = followed(user)
    known = {tag.casefold() for subscription in everything for tag in subscription.tags}
    for tag in tags:
        if tag.casefold() not in known:
            raise InputError(f"No site has the tag {tag}: `pubwatch sites` lists the sites with their tags.")
    wanted = {tag.casefold() for tag in tags}
    subscriptions = [subscription for url in urls for subscription in named(user, url)] or everything
    return [each for each in subscriptions if not wanted or wanted.intersection(map(str.casefold, each.tags))]


def followed(user: User) -> list[Subscription]:
    return list(user.subscriptions.select_related("site").order_by("id"))


def _change(subscription: Subscription, **values: object) -> None:
    """The pages that were marked as its lists go along."""
    Subscription.objects.filter(Q(id=subscription.id) | Q(part_of=subscription)).update(**values)
    subscription.refresh_from_db(fields=list(values))


def _switch_render(site: Site, render: bool) -> None:
    """The site falls due. Without a browser its rendered lists would be missed at each check, so they are let go."""
    if render != site.render:
        site.render, site.due_at = render, timezone.now()
        site.save(update_fields=("render", "due_at"))
        site.pages.filter(data__is_rendered=True).delete()


def _start_afresh(site: Site) -> None:
    """Keep what says which site it is. All that checks have noted goes back to its default."""
    Site(id=site.id, url=site.url, scope=site.scope, host=site.host, due_at=timezone.now()).save()


def _bare(url: str) -> tuple[str, str, str]:
    key = page_key(url)
    return key.host, key.path.rstrip("/"), key.query
