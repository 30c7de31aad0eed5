"""Which of a page's links are worth following, and as what."""

from collections.abc import Iterator
from enum import IntEnum

from pubwatch.crawl.crawler import SOUGHT
from pubwatch.crawl.scope import PERSONAL_FOLDER, Scope
from pubwatch.discovery.department.findings import directory_id
from pubwatch.discovery.department.visits import Mention, Visit, last_step
from pubwatch.discovery.department.wording import (
    is_same_name,
    name_in,
    names_directory,
    names_language,
    says,
    turns_page,
)
from pubwatch.fetch import page_key
from pubwatch.lists import promise

#: A member's publications, CV and translation are all that the second stage needs of the rest of their site.
MAX_NEIGHBOURS = 3


class Role(IntEnum):
    """What a page is taken for before it is read. The higher ones are fetched first."""

    #: No link says what it is, but it may lead to a directory.
    OTHER = 1
    NEIGHBOUR = 2
    MEMBER = 3
    DIRECTORY = 4
    ENTRY = 5


def directories(visit: Visit, scope: Scope, *, is_entry: bool, is_directory: bool) -> Iterator[str]:
    """The directories that a page links to, and the other pages of the one that it is."""
    here = page_key(visit.url)
    named = {each.url for each in visit.mentions if name_in(each.text)}
    for url, text, *_ in visit.mentions:
        there = page_key(url)
        if url in named or says("others", text) or says("others", last_step(url)):
            continue
        if names_directory(text) or names_directory(last_step(url)):
            is_subdomain = is_entry and there.host.endswith(f".{here.host}")
            is_own = there.host == here.host and scope.admits_link(url, visit.url, from_entry=is_entry, is_sought=True)
            if is_subdomain or is_own or scope.contains(url):
                yield url
        elif is_directory and turns_page(text) and there.host == here.host:
            is_sequel = there.path == here.path or directory_id(url) == directory_id(visit.url)
            if is_sequel or scope.contains(url):
                yield url


def entries(visit: Visit, scope: Scope, *, is_directory: bool, is_entry: bool) -> Iterator[Mention]:
    """The links with which a page lists members."""
    here = page_key(visit.url)
    for mention in visit.mentions:
        there = page_key(mention.url)
        if mention.place in ("others", "works") or there == here:
            continue
        is_personal = bool(name_in(mention.text) or PERSONAL_FOLDER.fullmatch(there.path))
        if mention.place == "members" or (is_directory and mention.place != "menu"):
            is_near = there.host == here.host and (mention.person or scope.contains(mention.url))
            is_site = mention.person and is_website(mention)
            if is_personal or is_site or (is_near and not _is_of_department(mention)):
                yield mention
        elif is_personal and (is_entry or is_directory) and scope.contains(mention.url):
            yield mention


def neighbours(visit: Visit) -> list[str]:
    """The pages near a member's that say most about them."""
    folder = page_key(visit.url).path.rpartition("/")[0]
    ranks: dict[str, float] = {}
    for url, text, *_ in visit.mentions:
        there = page_key(url)
        if there.host == page_key(visit.url).host and there != page_key(visit.url):
            is_sought, is_near = promise(text, url) >= SOUGHT, there.path.startswith(f"{folder}/")
            if is_near and (is_sought or says("about", text) or names_language(text) or "research" in text.lower()):
                ranks[url] = max(ranks.get(url, 0), promise(text, url))
    return sorted(ranks, key=lambda url: -ranks[url])[:MAX_NEIGHBOURS]


def websites(visit: Visit, name: str | None) -> list[str]:
    """The links with which a profile page may point to its researcher's own site."""
    mentions = (each for each in visit.mentions if each.place not in ("others", "works", "members"))
    return list(dict.fromkeys(m.url for m in mentions if is_website(m) or is_same_name(name_in(m.text), name)))


def is_website(mention: Mention) -> bool:
    """Whether a link is worded as "homepage", or shows its own address."""
    return says("website", mention.text.replace("-", " ")) or page_key(mention.url).host in mention.text.lower()


def _is_of_department(mention: Mention) -> bool:
    """Whether a link leads to something else than a person, such as "Teaching" in a menu that is not marked as one."""
    is_worded = promise(mention.text, mention.url) != promise("", "http://host/page")
    is_profile = says("about", mention.text) or names_directory(page_key(mention.url).path.replace("/", " "))
    return says("others", mention.text) or (is_worded and not is_profile)
