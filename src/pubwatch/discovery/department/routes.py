"""Choose which of a page's links to follow, and in what role."""

from collections import Counter
from collections.abc import Iterator
from enum import IntEnum

from pubwatch.crawl.crawler import TARGET_PRIORITY
from pubwatch.crawl.scope import PERSONAL_FOLDER, Scope
from pubwatch.discovery.department.findings import directory_id
from pubwatch.discovery.department.links import PageLink
from pubwatch.discovery.department.visits import Visit, page_name
from pubwatch.discovery.department.wording import (
    has_keyword,
    is_directory_label,
    is_language_label,
    is_pagination,
    is_same_name,
    parse_name,
)
from pubwatch.fetch import page_key
from pubwatch.lists import link_score

#: The second stage needs only a member's publications, CV and translation from the rest of their site.
MAX_NEIGHBOURS = 3
MAX_GROUP_LISTS = 5


class PageRole(IntEnum):
    """What a page is expected to be before it is fetched. Higher roles are fetched first."""

    #: A page of unknown kind, which may lead to a directory.
    OTHER = 1
    NEIGHBOUR = 2
    MEMBER = 3
    DIRECTORY = 4
    ENTRY = 5


def find_directories(visit: Visit, scope: Scope, *, is_entry: bool, is_directory: bool) -> Iterator[str]:
    """Yield the directories that a page links to and, if it is a directory itself, its other pages."""
    here = page_key(visit.url)
    named = {each.url for each in visit.mentions if parse_name(each.text)}
    for url, text, *_ in visit.mentions:
        there = page_key(url)
        if url in named or has_keyword("others", text) or has_keyword("others", page_name(url)):
            continue
        if is_directory_label(text) or is_directory_label(page_name(url)):
            is_subdomain = is_entry and there.host.endswith(f".{here.host}")
            is_own = there.host == here.host and scope.admits_link(url, visit.url, from_entry=is_entry, is_sought=True)
            if is_subdomain or is_own or scope.contains(url):
                yield url
        elif is_directory and is_pagination(text) and there.host == here.host:
            is_same_directory = there.path == here.path or directory_id(url) == directory_id(visit.url)
            if is_same_directory or scope.contains(url):
                yield url


def find_entries(visit: Visit, scope: Scope, *, is_directory: bool, is_entry: bool) -> Iterator[PageLink]:
    """Yield the links to members on a page."""
    here = page_key(visit.url)
    in_entries = find_entry_links(visit)
    for mention in visit.mentions:
        there = page_key(mention.url)
        if mention.place in ("others", "works") or there == here:
            continue
        is_personal = bool(parse_name(mention.text) or PERSONAL_FOLDER.fullmatch(there.path))
        if mention.place == "members" or (is_directory and mention.place != "menu"):
            is_near = there.host == here.host and (mention.person or scope.contains(mention.url))
            is_site = mention.person and is_website(mention)
            is_list = mention.url in in_entries and link_score(mention.text, mention.url) >= TARGET_PRIORITY
            if is_personal or is_site or is_list or (is_near and not _is_navigation(mention)):
                yield mention
        elif is_personal and (is_entry or is_directory) and scope.contains(mention.url):
            yield mention


def find_entry_links(visit: Visit) -> set[str]:
    """Return the URLs that a page links to beside one person's name, and nowhere in its menu."""
    counts = Counter(url for each in visit.names for url in (each.link, *each.more_links) if url)
    in_menu = {each.url for each in visit.mentions if each.place == "menu"}
    return {url for url, count in counts.items() if count == 1} - in_menu


def find_lists(visit: Visit) -> list[str]:
    """Return the links that are worded as publication lists, those on the page's own host first."""
    here = page_key(visit.url)
    lists = (
        url for url, text, *_ in visit.mentions if link_score(text, url) >= TARGET_PRIORITY and page_key(url) != here
    )
    return sorted(dict.fromkeys(lists), key=lambda url: page_key(url).host != here.host)


def find_group_lists(visit: Visit) -> list[str]:
    """Return the lists that a front page or a directory links to as the whole group's."""
    personal = find_entry_links(visit) | {each.url for each in visit.mentions if parse_name(each.text)}
    return [url for url in find_lists(visit) if url not in personal][:MAX_GROUP_LISTS]


def find_neighbours(visit: Visit) -> list[str]:
    """Return the pages near a member's page that are likely to say most about the member."""
    folder = page_key(visit.url).path.rpartition("/")[0]
    ranks: dict[str, float] = {}
    for url, text, *_ in visit.mentions:
        there = page_key(url)
        if there.host == page_key(visit.url).host and there != page_key(visit.url):
            is_sought, is_near = link_score(text, url) >= TARGET_PRIORITY, there.path.startswith(f"{folder}/")
            if is_near and (
                is_sought or has_keyword("about", text) or is_language_label(text) or "research" in text.lower()
            ):
                ranks[url] = max(ranks.get(url, 0), link_score(text, url))
    return sorted(ranks, key=lambda url: -ranks[url])[:MAX_NEIGHBOURS]


def find_websites(visit: Visit, name: str | None) -> list[str]:
    """Return the links on a profile page that may lead to the researcher's own site."""
    mentions = (each for each in visit.mentions if each.place not in ("others", "works", "members"))
    return list(dict.fromkeys(m.url for m in mentions if is_website(m) or is_same_name(parse_name(m.text), name)))


def is_website(mention: PageLink) -> bool:
    """Whether a link's text is a word such as "homepage", or the link's own host."""
    return has_keyword("website", mention.text.replace("-", " ")) or page_key(mention.url).host in mention.text.lower()


def _is_navigation(mention: PageLink) -> bool:
    """Whether a link leads to something other than a person, such as "Teaching" in an unmarked menu."""
    is_scored = link_score(mention.text, mention.url) != link_score("", "http://host/page")
    is_profile = has_keyword("about", mention.text) or is_directory_label(page_key(mention.url).path.replace("/", " "))
    return has_keyword("others", mention.text) or (is_scored and not is_profile)
