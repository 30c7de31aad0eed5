"""Turn the crawled pages of a department into a list of distinct researchers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pubwatch.discovery.department.findings import Researcher, Survey, directory_id, page_id
from pubwatch.discovery.department.persons import Persons
from pubwatch.discovery.department.reach import SiteScopes
from pubwatch.discovery.department.routes import PageRole
from pubwatch.discovery.department.walk import CrawlLog
from pubwatch.discovery.department.wording import is_service, parse_name
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.discovery.homepages.stages import find_candidates
from pubwatch.fetch import page_key
from pubwatch.fetch.failures import ForbiddenError, is_gone
from pubwatch.fetch.urls import PageKey


def find_member_websites(trail: CrawlLog, method: Method) -> list[str]:
    """Return the URLs that members' pages link to as their own sites."""
    return [url for urls in Persons(trail, _classify(trail, method)).websites().values() for url in urls]


def build_survey(url: str, trail: CrawlLog, method: Method) -> Survey:
    found = _classify(trail, method)
    researchers = [] if method.rough else _Roster(trail, found).researchers()
    taken = {page_key(page) for researcher in researchers for page in researcher.pages}
    others = [
        each if method.rough else replace(each, verdict="rejected") for k, each in found.items() if k not in taken
    ]
    listed = [entry.url for entries in trail.listings.values() for entry in entries]
    named = {entry.url for entries in trail.listings.values() for entry in entries if parse_name(entry.text)}
    reached = [visit.url for url in listed if (visit := trail.visits.get(trail.key(url)))]
    return Survey(
        url,
        tuple(researchers),
        tuple(others),
        pages=len(trail.visits),
        failures=tuple(
            miss.failure for miss in trail.misses if miss.lead.priority > PageRole.MEMBER or miss.lead.url in named
        ),
        budget_spent=trail.budget_spent,
        listed=frozenset(map(page_id, listed + reached)),
        complete_directories=_complete_directories(trail, researchers),
    )


def _classify(trail: CrawlLog, method: Method) -> dict[PageKey, Candidate]:
    sketches = [visit.sketch for key, visit in trail.visits.items() if key not in trail.moved]
    return {page_key(each.url): each for each in find_candidates(sketches, method)} if sketches else {}


def _complete_directories(trail: CrawlLog, researchers: Iterable[Researcher]) -> frozenset[str]:
    missed = [miss for miss in trail.misses if miss.lead.priority >= PageRole.DIRECTORY]
    if trail.budget_spent or not all(is_gone(error) or isinstance(error, ForbiddenError) for _, error in missed):
        return frozenset()  # a missing member may have moved to a page that was not read
    listing = {directory_id(each.listed_on) for each in researchers if each.listed_on}
    # A login wall or a maintenance notice answers "200 OK" too, but has none of the directory's links.
    blank = [url for url in trail.listings if not trail.visits[page_key(url)].mentions]
    return frozenset(listing - {directory_id(url) for url in [*blank, *(miss.lead.url for miss in missed)]})


class _Roster:
    def __init__(self, trail: CrawlLog, found: Mapping[PageKey, Candidate]) -> None:
        self._trail, self._found = trail, found
        self._persons = Persons(trail, found)
        self._groups = self._persons.groups()
        self._scopes = SiteScopes(trail, self._groups)
        self._entry = trail.key(next(iter(trail.visits.values())).url)

    def researchers(self) -> list[Researcher]:
        everyone = [(self._build_researcher(group), self._entry in group) for group in self._groups]
        has_directory = any(each.listed_on for each, _ in everyone)
        members = []
        for each, is_entry in everyone:
            if each.listed_on or is_entry or not (has_directory or self._trail.is_personal):
                members.append(each)
            elif not self._trail.is_personal:  # a guest's page, or one that a former member left behind
                members.append(replace(each, candidate=replace(each.candidate, verdict="uncertain")))
        return members

    def _build_researcher(self, group: Sequence[PageKey]) -> Researcher:
        name = next(filter(None, map(self._persons.person_name, group)), None)
        lists = {key: self._lists(key, group, name) for key in group}
        framed = {inner for key in group for inner in self._trail.framed(key)}  # a frame alone lacks the menu
        ranked = sorted(group, key=lambda key: (key in framed, self._rank(key, bool(lists[key]))))
        best, visits = ranked[0], self._trail.visits
        found = [self._found[key] for key in ranked if key in self._found]
        most_certain = max(
            found, key=lambda each: (each.verdict == "homepage", each.verdict == "uncertain", each.score)
        )
        candidate = Candidate(
            visits[best].url,
            most_certain.score,
            most_certain.verdict,
            self._persons.person_name(best) or name,
            next((each.affiliation for each in found if each.affiliation), None),
            next((each.orcid for each in found if each.orcid), None),
            tuple(dict.fromkeys(url for key in ranked for url in lists[key])),
            tuple(dict.fromkeys(evidence for each in found for evidence in each.evidence)),
        )
        listed = [self._persons.listed[key] for key in ranked if key in self._persons.listed]
        pages = dict.fromkeys([*(visits[key].url for key in ranked), *(entry.url for _, entry in listed)])
        return Researcher(
            candidate, tuple(pages), self._scopes.choose_site(best, group, name), listed[0][0] if listed else ""
        )

    def _lists(self, key: PageKey, group: Sequence[PageKey], name: str | None) -> list[str]:
        printed = self._found[key].lists if key in self._found else ()
        own = [url for url in printed if self._scopes.is_own(url, key, group, name)]
        return [url for url in own or self._scopes.own_lists(key, group, name) if not is_service(url)]

    def _rank(self, key: PageKey, has_lists: bool) -> tuple[bool, bool, bool, int]:
        """Sort pages with publications first, then personal sites, which are better maintained than profiles."""
        is_profile = key.host == self._entry.host and "~" not in key.path
        return not has_lists, is_profile, not self._trail.visits[key].sketch.address.is_entry, len(key.path)
