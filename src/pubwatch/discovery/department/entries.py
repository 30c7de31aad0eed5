"""Account for everybody whom the directories name: with a page of theirs, or with the reason why there is none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pubwatch.discovery.department import routes
from pubwatch.discovery.department.findings import Researcher, Unfollowable
from pubwatch.discovery.department.persons import Persons, without_language
from pubwatch.discovery.department.walk import CrawlLog
from pubwatch.discovery.department.wording import is_same_name, is_service
from pubwatch.fetch import page_key
from pubwatch.fetch.media import OTHER_FILE
from pubwatch.fetch.orcid_ids import id_at
from pubwatch.fetch.urls import PageKey
from pubwatch.lists.owner import name_key

NO_LINK = "The directory gives no link to a page of theirs."


class Entry(NamedTuple):
    name: str
    listed_on: str
    #: Where the name itself leads.
    link: str | None
    #: That link, and the entry's links to a profile, a website or a list.
    links: tuple[str, ...]
    orcid: str


class Entries:
    def __init__(self, trail: CrawlLog, persons: Persons) -> None:
        self._trail, self._persons = trail, persons
        self._entries = list(_read_entries(trail))
        self._by_name = {name_key(each.name): each for each in reversed(self._entries)}
        self._failures = {page_key(miss.lead.url): miss.failure.sentence for miss in trail.misses}
        linking = defaultdict(set)
        for entry in self._entries:
            for url in entry.links:
                linking[trail.key(url)].add(name_key(entry.name))
        listings = [trail.visits[page_key(url)] for url in trail.listings]
        #: The pages that are no one person's: directories, the group's lists, and what several entries link to.
        self._shared = {key for key, names in linking.items() if len(names) > 1}
        self._shared |= {trail.key(url) for visit in listings for url in (visit.url, *routes.find_group_lists(visit))}
        #: For each entry that leads to a page of that person's, the page.
        self.pages: dict[PageKey, Entry] = {}
        for entry in self._entries:
            if key := self._find_page(entry):
                self.pages.setdefault(key, entry)

    def find_by_name(self, name: str | None) -> Entry | None:
        return self._by_name.get(name_key(name)) if name else None

    def find_unfollowable(self, researchers: Sequence[Researcher]) -> list[Unfollowable]:
        """Return those who are not among the researchers. Somebody who is named twice is returned once."""
        pages = {self._trail.key(url) for each in researchers for url in each.pages} - self._shared
        names = {name_key(each.candidate.name) for each in researchers if each.candidate.name}
        names |= {name_key(each.name) for each in self._entries if self._find_page(each) in pages}
        left: dict[frozenset[str], Entry] = {}
        for entry in self._entries:
            key = name_key(entry.name)
            if key not in names and (key not in left or (entry.links and not left[key].links)):
                left[key] = entry
        return list(map(self._explain, left.values()))

    def _find_page(self, entry: Entry) -> PageKey | None:
        """Return the page that the name leads to, or else one beside it that bears the name or is a list."""
        for url in entry.links:
            key = self._trail.key(url)
            if key in self._trail.visits and key not in self._shared:
                printed = self._persons.printed_name(key)
                is_bare_list = self._trail.visits[key].is_list and not printed
                if url == entry.link or is_bare_list or is_same_name(printed, entry.name):
                    return key
        return None

    def _explain(self, entry: Entry) -> Unfollowable:
        if not entry.links:
            return Unfollowable(entry.name, NO_LINK, entry.listed_on)
        url = min(entry.links, key=lambda url: (is_service(url), self._trail.key(url) in self._shared))
        key = self._trail.key(url)
        is_theirs = not is_service(url) and key not in self._shared and key not in self._trail.visits
        return Unfollowable(entry.name, self._reason(url), entry.listed_on, url if is_theirs else "", entry.orcid)

    def _reason(self, url: str) -> str:
        key = self._trail.key(url)
        if key in self._failures:
            return f"Their link fails: {self._failures[key]}"
        if is_service(url):
            return f"The directory links only to their account at {key.host}."
        if key in self._shared or key in self._trail.visits:
            return f"Their link leads to a page that is not theirs alone: {url}"
        if OTHER_FILE.search(key.path):
            return f"Their link leads to a file, not to a page: {url}"
        if self._trail.budget_spent:
            return f"The crawl reached its limit before their page: {url}"
        if key.host != next(iter(self._trail.visits)).host:
            return f"Their page is on another host, and was not read: {url}"
        return f"Their link leads to no page that could be read: {url}"


def _read_entries(trail: CrawlLog) -> Iterator[Entry]:
    """Yield the directories' entries. A directory's translation is left out, as it may respell the same names."""
    originals: dict[tuple[str, ...], str] = {}
    for url, names in trail.names.items():
        if not names or originals.setdefault(without_language(page_key(url)), url) != url:
            continue
        members = {each.url for each in trail.listings[url]}
        for each in names:
            more = [link for link in each.more_links if link in members or is_service(link)]
            links = tuple(filter(None, [each.link, *more]))
            yield Entry(each.name, url, each.link, links, next(filter(None, map(id_at, links)), ""))
