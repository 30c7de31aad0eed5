"""Choose the site to watch for a researcher: all of their own pages, and none of their colleagues' or lab's."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pubwatch.crawl.scope import Scope
from pubwatch.discovery.department.routes import find_lists
from pubwatch.discovery.department.visits import Visit
from pubwatch.discovery.department.walk import CrawlLog
from pubwatch.discovery.department.wording import is_directory_label, is_pagination
from pubwatch.fetch import page_key
from pubwatch.fetch.urls import PageKey
from pubwatch.scan import Site
from pubwatch.text.titles import letters_only

#: A link to a part of a list: "2019", "2010-2014".
YEARS = re.compile(r"\W*\d{4}(\W+\d{2,4})?\W*")


class SiteScopes:
    def __init__(self, trail: CrawlLog, groups: Sequence[Sequence[PageKey]]) -> None:
        self._trail = trail
        self._gone = {page_key(miss.lead.url) for miss in trail.misses if miss.failure.gone}
        listings = [key for key in map(page_key, trail.listings) if key in trail.visits]
        #: The directories and the members' pages, by host.
        self._known_pages: defaultdict[str, set[PageKey]] = defaultdict(set)
        #: For each list, the known pages that link to it. A list that several people link to is the lab's.
        self._linking: defaultdict[PageKey, set[PageKey]] = defaultdict(set)
        for key in [*listings, *(key for group in groups for key in group)]:
            self._known_pages[key.host].add(key)
            for url in find_lists(trail.as_shown(key)):
                if key in listings and _is_in_an_entry(url, trail.visits[key]):
                    continue
                self._linking[trail.key(url)].add(key)

    def own_lists(self, key: PageKey, group: Sequence[PageKey], name: str | None) -> list[str]:
        """Return the researcher's own publication lists among those that a page links to."""
        return [url for url in find_lists(self._trail.as_shown(key)) if self.is_own(url, key, group, name)]

    def is_own(self, url: str, key: PageKey, group: Sequence[PageKey], name: str | None) -> bool:
        there, visit = self._trail.key(url), self._trail.visits[key]
        if there in group or (visit.sketch.address.is_entry and Scope(visit.url).contains(url)):
            return True
        if not self._linking[there].issubset(group):
            return False
        is_named = any(len(part) > 1 and part in letters_only(there.path + there.query) for part in _name_words(name))
        is_in_menu = any(each.url == url and each.place == "menu" for each in visit.mentions)
        is_among_others = bool(_directories_linked(visit))
        return is_named or not (is_among_others and (is_in_menu or not self._has_other_pages(key, group)))

    def may_hold_papers(self, url: str) -> bool:
        """Whether a linked page is a list, leads on to one, or was not read."""
        if not (visit := self._trail.visits.get(key := self._trail.key(url))):
            return key not in self._gone
        return visit.is_list or visit.has_files or bool(visit.parts or find_further_pages(visit))

    def choose_site(self, key: PageKey, group: Sequence[PageKey], name: str | None) -> Site:
        visit = self._trail.as_shown(key)
        scope, own = Scope(visit.url), self.own_lists(key, group, name)
        usable = list(filter(self.may_hold_papers, own))
        others = (self._trail.visits[other].url for other in self._known_pages[key.host].difference(group))
        is_shared = any(map(scope.contains, others)) or (
            not visit.sketch.address.is_entry and any(map(scope.contains, _directories_linked(visit)))
        )
        foreign = (url for url in find_lists(visit) if url not in own)
        foreign_hosts = {
            page_key(url).host for url in foreign if scope.admits_link(url, visit.url, from_entry=True, is_sought=True)
        }
        if self._trail.is_personal and visit.sketch.address.is_entry and key == next(iter(self._trail.visits)):
            return Site(visit.url)  # the papers of someone's own group are theirs
        if (
            is_shared
            or key.host in foreign_hosts
            or (foreign_hosts and any(page_key(url).host != key.host for url in own))
        ):
            return Site(usable[0] if usable else visit.url, "page")
        site = Site(visit.url, external=not foreign_hosts)
        if usable and not visit.is_list and not any(reaches(site, url) for url in usable):
            return Site(usable[0], "page")  # as "/publications/li/" is out of the reach of "/people/li/"
        return site

    def _has_other_pages(self, key: PageKey, group: Sequence[PageKey]) -> bool:
        """Whether other people's pages on this host were read. They would also link to a list of the whole lab."""
        return not self._known_pages[key.host].issubset(group)


def reaches(site: Site, url: str) -> bool:
    """Whether a check of the site would follow its entry page's link to this list."""
    scope = Scope(site.url, site.scope, external=site.external)
    return scope.admits_link(url, site.url, from_entry=True, is_sought=True)


def find_further_pages(visit: Visit) -> list[str]:
    """Return the links by which a page of publications goes on: to a year, a next page or a kind of publication."""
    here, lists = page_key(visit.url), set(find_lists(visit))
    return [
        url
        for url, text, *_ in visit.mentions
        if page_key(url).host == here.host
        and page_key(url) != here
        and (url in lists or is_pagination(text) or YEARS.fullmatch(text))
    ]


def _directories_linked(visit: Visit) -> list[str]:
    host = page_key(visit.url).host
    return [url for url, text, *_ in visit.mentions if is_directory_label(text) and page_key(url).host == host]


def _is_in_an_entry(url: str, directory: Visit) -> bool:
    """Whether a directory links to a list only beside members' names."""
    return all(each.person and each.place != "menu" for each in directory.mentions if each.url == url)


def _name_words(name: str | None) -> list[str]:
    """Return the words of a name, except those that occur in "publications", such as "li"."""
    return [part for part in map(letters_only, (name or "").split()) if part not in "publications"]
