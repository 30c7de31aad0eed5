"""Choose the site to watch for a researcher: all of their own pages, and none of their colleagues' or lab's."""

from collections import defaultdict
from collections.abc import Sequence

from pubwatch.crawl.crawler import TARGET_PRIORITY
from pubwatch.crawl.scope import Scope
from pubwatch.discovery.department.visits import Visit
from pubwatch.discovery.department.walk import CrawlLog
from pubwatch.discovery.department.wording import is_directory_label
from pubwatch.fetch import page_key
from pubwatch.fetch.urls import PageKey
from pubwatch.lists import link_score
from pubwatch.scan import Site
from pubwatch.text.titles import letters_only


class SiteScopes:
    def __init__(self, trail: CrawlLog, groups: Sequence[Sequence[PageKey]]) -> None:
        self._trail = trail
        listings = [key for key in map(page_key, trail.listings) if key in trail.visits]
        #: The directories and the members' pages, by host.
        self._known_pages: defaultdict[str, set[PageKey]] = defaultdict(set)
        #: For each list, the known pages that link to it. A list that several people link to is the lab's.
        self._linking: defaultdict[PageKey, set[PageKey]] = defaultdict(set)
        for key in [*listings, *(key for group in groups for key in group)]:
            self._known_pages[key.host].add(key)
            for url in _lists_linked(trail.as_shown(key)):
                if key in listings and _is_in_an_entry(url, trail.visits[key]):
                    continue
                self._linking[trail.key(url)].add(key)

    def own_lists(self, key: PageKey, group: Sequence[PageKey], name: str | None) -> list[str]:
        """Return the researcher's own publication lists among those that a page links to."""
        return [url for url in _lists_linked(self._trail.as_shown(key)) if self.is_own(url, key, group, name)]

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

    def choose_site(self, key: PageKey, group: Sequence[PageKey], name: str | None) -> Site:
        visit = self._trail.as_shown(key)
        scope, own = Scope(visit.url), self.own_lists(key, group, name)
        others = (self._trail.visits[other].url for other in self._known_pages[key.host].difference(group))
        is_shared = any(map(scope.contains, others)) or (
            not visit.sketch.address.is_entry and any(map(scope.contains, _directories_linked(visit)))
        )
        foreign = (url for url in _lists_linked(visit) if url not in own)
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
            return Site(own[0] if own else visit.url, "page")
        return Site(visit.url, external=not foreign_hosts)

    def _has_other_pages(self, key: PageKey, group: Sequence[PageKey]) -> bool:
        """Whether other people's pages on this host were read. They would also link to a list of the whole lab."""
        return not self._known_pages[key.host].issubset(group)


def _lists_linked(visit: Visit) -> list[str]:
    here = page_key(visit.url)
    lists = (
        url for url, text, *_ in visit.mentions if link_score(text, url) >= TARGET_PRIORITY and page_key(url) != here
    )
    return sorted(dict.fromkeys(lists), key=lambda url: page_key(url).host != here.host)


def _directories_linked(visit: Visit) -> list[str]:
    host = page_key(visit.url).host
    return [url for url, text, *_ in visit.mentions if is_directory_label(text) and page_key(url).host == host]


def _is_in_an_entry(url: str, directory: Visit) -> bool:
    """Whether a directory links to a list only beside members' names."""
    return all(each.person and each.place != "menu" for each in directory.mentions if each.url == url)


def _name_words(name: str | None) -> list[str]:
    """Return the words of a name, except those that occur in "publications", such as "li"."""
    return [part for part in map(letters_only, (name or "").split()) if part not in "publications"]
