"""Following and leaving sites."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from pubwatch import scan
from pubwatch.crawl import canonical_url, page_key
from pubwatch.crawl.failures import BrowserError
from pubwatch.crawl.rendering import find_browser
from pubwatch.errors import InputError
from pubwatch.formats.records import one_line
from pubwatch.service import filing
from pubwatch.service.models import Citation, Member, Page, Site, Subscription, User
from pubwatch.settings import ScopeName, Settings
from pubwatch.watchlist.entries import MAX_TAGS, MAX_URL_LENGTH

#: Characters in a researcher's name or in a tag.
MAX_LABEL = 200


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
    _change(part, part_of=parent, researcher=parent.researcher, tags=parent.tags, is_paused=parent.is_paused)
    return part


def room_for(user: User, settings: Settings) -> int:
    """How many more sites the user may follow."""
    return max(0, settings.max_sites - user.subscriptions.count())


def no_room(settings: Settings) -> str:
    return f"You have reached the limit of sites, which is {settings.max_sites:,}: remove one to make room."


def address_of(typed: str) -> str:
    """The canonical URL of what a user has typed."""
    if len(typed) > MAX_URL_LENGTH:
        raise InputError(f"The address is longer than {MAX_URL_LENGTH:,} characters, the limit.")
    if not typed.strip().isprintable():
        raise InputError("The address has a line break or an invisible character in it.")
    return canonical_url(typed)


def name_of(typed: str) -> str:
    if len(name := one_line(typed)) > MAX_LABEL:
        raise InputError(f"The name is longer than {MAX_LABEL} characters, the limit.")
    return name


def tags_of(typed: Iterable[str]) -> list[str]:
    tags = sorted(set(filter(None, map(one_line, typed))))
    if len(tags) > MAX_TAGS:
        raise InputError(f"A site can have at most {MAX_TAGS} tags.")
    if any(len(tag) > MAX_LABEL for tag in tags):
        raise InputError(f"A tag is longer than {MAX_LABEL} characters, the limit.")
    return tags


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
        filing.refile_site(subscription)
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
    filing.keep_starred(subscription)
    subscription.members.update(status=Member.Status.REJECTED)  # or their department's next survey would add them again
    subscription.delete()
    filing.refile(subscription.user, papers)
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


def list_counts(user: User) -> dict[int, int]:
    """How many lists each of the user's sites has, by the site's id."""
    lists = Page.objects.filter(site__subscriptions__user=user).exclude(index="")
    return dict(lists.values_list("site").annotate(Count("id")))


def publication_counts(user: User) -> dict[int, int]:
    """How many publications each of the user's sites lists, by the site's id."""
    listed = Citation.objects.filter(site__subscriptions__user=user, listed=True)
    return dict(listed.values_list("site").annotate(Count("publication", distinct=True)))


def why_no_papers(site: Site, lists: int) -> str:
    """A sentence for a site that has this many lists and no publications."""
    if site.trouble:
        return site.notice or f"The last check failed: {site.trouble}"
    if not site.has_baseline:
        return "The site has not been checked yet."
    if lists:
        return "The site has a publication list, but no paper could be read from it."
    if site.notice:
        return site.notice
    if site.unread:
        return f"No publication list was found, but {site.unread[0]} could not be fetched."
    return f"No publication list was found on {'the page' if site.scope in ('page', 'list') else 'the site'}."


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
