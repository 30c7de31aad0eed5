"""Turn the crawled pages of a department into a list of distinct researchers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pubwatch.discovery.department.entries import Entries
from pubwatch.discovery.department.findings import LOW_SCORE, Researcher, Survey, Unfollowable, directory_id, page_id
from pubwatch.discovery.department.persons import Persons, without_language
from pubwatch.discovery.department.reach import SiteScopes, reaches
from pubwatch.discovery.department.routes import PageRole
from pubwatch.discovery.department.shared_lists import find_shared_lists, name_group
from pubwatch.discovery.department.visits import page_name
from pubwatch.discovery.department.walk import CrawlLog
from pubwatch.discovery.department.wording import AFTER_NAME, is_same_name, is_service, is_students_label, parse_name
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.discovery.homepages.stages import find_candidates
from pubwatch.fetch import page_key
from pubwatch.fetch.failures import ForbiddenError, is_gone
from pubwatch.fetch.urls import PageKey

UNLISTED = "No directory of the department lists this page, so it may be a guest's or a former member's."
UNLIKE_HOMEPAGE = "The directory links their name to this page, but it shows neither that name nor any papers."


def find_member_websites(trail: CrawlLog, method: Method) -> list[str]:
    """Return the URLs that members' pages link to as their own sites."""
    return [url for urls in Persons(trail, _classify(trail, method)).websites().values() for url in urls]


def build_survey(url: str, trail: CrawlLog, method: Method) -> Survey:
    found = _classify(trail, method)
    researchers, unfollowable = ([], []) if method.rough else _Roster(trail, found).everybody()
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
        tuple(unfollowable),
        name_group(trail),
        () if method.rough else find_shared_lists(trail, researchers),
        tuple(others),
        pages=len(trail.visits),
        failures=tuple(
            miss.failure for miss in trail.misses if miss.lead.priority > PageRole.MEMBER or miss.lead.url in named
        ),
        budget_spent=trail.budget_spent,
        listed=frozenset(map(page_id, listed + reached)),
        complete_directories=_complete_directories(trail, [*researchers, *unfollowable]),
    )


def _classify(trail: CrawlLog, method: Method) -> dict[PageKey, Candidate]:
    sketches = [visit.sketch for key, visit in trail.visits.items() if key not in trail.moved]
    return {page_key(each.url): each for each in find_candidates(sketches, method)} if sketches else {}


def _complete_directories(trail: CrawlLog, people: Iterable[Researcher | Unfollowable]) -> frozenset[str]:
    missed = [miss for miss in trail.misses if miss.lead.priority >= PageRole.DIRECTORY]
    if trail.budget_spent or not all(is_gone(error) or isinstance(error, ForbiddenError) for _, error in missed):
        return frozenset()  # a missing member may have moved to a page that was not read
    listing = {directory_id(each.listed_on) for each in people if each.listed_on}
    # A login wall or a maintenance notice answers "200 OK" too, but has none of the directory's links.
    blank = [url for url in trail.listings if not trail.visits[page_key(url)].mentions]
    return frozenset(listing - {directory_id(url) for url in [*blank, *(miss.lead.url for miss in missed)]})


def _has_staff_directory(trail: CrawlLog, members: Iterable[Researcher]) -> bool:
    """Whether every directory was read and one is not the students', so that whoever they omit is no member."""
    read = {without_language(page_key(url)) for url in trail.listings}
    missed = (miss.lead.url for miss in trail.misses if miss.lead.priority == PageRole.DIRECTORY)
    if any(without_language(page_key(url)) not in read for url in missed):
        return False
    visits = (trail.visits[page_key(url)] for url in {each.listed_on for each in members if each.listed_on})
    labels = ((AFTER_NAME.split(visit.title)[0], page_name(visit.url)) for visit in visits)
    return not all(any(map(is_students_label, pair)) for pair in labels)


class _Roster:
    def __init__(self, trail: CrawlLog, found: Mapping[PageKey, Candidate]) -> None:
        self._trail, self._found = trail, found
        self._persons = Persons(trail, found)
        self._entries = Entries(trail, self._persons)
        self._groups = self._persons.groups(self._entries.pages)
        self._scopes = SiteScopes(trail, self._groups)
        self._entry = trail.key(next(iter(trail.visits.values())).url)

    def everybody(self) -> tuple[list[Researcher], list[Unfollowable]]:
        everyone = [(self._build_researcher(group), self._entry in group) for group in self._groups]
        has_directory = _has_staff_directory(self._trail, (each for each, _ in everyone))
        mentions = (each for url in self._trail.listings for each in self._trail.visits[page_key(url)].mentions)
        outsiders = {self._trail.key(each.url) for each in mentions if each.place == "others"}
        members = []
        for each, is_entry in everyone:
            is_outsider = has_directory or not outsiders.isdisjoint(map(page_key, each.pages))
            if each.listed_on or is_entry or not (is_outsider or self._trail.is_personal):
                members.append(each)
            elif not self._trail.is_personal:
                members.append(replace(each, candidate=replace(each.candidate, verdict="uncertain"), reason=UNLISTED))
        return members, self._entries.find_unfollowable(members)

    def _build_researcher(self, group: Sequence[PageKey]) -> Researcher:
        entry = next((self._entries.pages[key] for key in group if key in self._entries.pages), None)
        found_name = next(filter(None, map(self._persons.person_name, group)), None)
        name = found_name or (entry.name if entry else None)
        lists = {key: self._lists(key, group, name) for key in group}
        framed = {inner for key in group for inner in self._trail.framed(key)}  # a frame alone lacks the menu
        ranked = sorted(group, key=lambda key: (key in framed, self._rank(key, bool(lists[key]))))
        best, visits = ranked[0], self._trail.visits
        found = [
            self._found.get(key) or Candidate(visits[key].url, 0, "rejected", *visits[key].sketch.profile)
            for key in ranked
        ]
        most_certain = max(
            found, key=lambda each: (each.verdict == "homepage", each.verdict == "uncertain", each.score)
        )
        name, verdict, reason = self._persons.person_name(best) or name, most_certain.verdict, LOW_SCORE
        if entry and verdict != "homepage":  # the directory vouches for a thin profile or a bare list
            is_named = any(is_same_name(self._persons.printed_name(key), entry.name) for key in group)
            verdict = "homepage" if is_named or any(visits[key].is_list for key in group) else "uncertain"
            name, reason = name if is_named else entry.name, UNLIKE_HOMEPAGE
        site = self._scopes.choose_site(best, group, name)
        shown = {visits[key].url for key in self._trail.framed(best)}
        candidate = Candidate(
            visits[best].url,
            most_certain.score,
            verdict,
            name,
            next((each.affiliation for each in found if each.affiliation), None),
            next((each.orcid for each in found if each.orcid), None),
            tuple(dict.fromkeys(url for key in ranked for url in lists[key] if url in shown or reaches(site, url))),
            tuple(dict.fromkeys(evidence for each in found for evidence in each.evidence)),
        )
        listed = [self._persons.listed[key] for key in ranked if key in self._persons.listed]
        pages = dict.fromkeys([*(visits[key].url for key in ranked), *(link.url for _, link in listed)])
        entry = entry or self._entries.find_by_name(name)
        listed_on = listed[0][0] if listed else entry.listed_on if entry else ""
        return Researcher(candidate, tuple(pages), site, listed_on, reason if verdict == "uncertain" else "")

    def _lists(self, key: PageKey, group: Sequence[PageKey], name: str | None) -> list[str]:
        """Return the researcher's lists that a page links to, and then the page itself if it is one."""
        visit = self._trail.visits[key]
        printed = [url for url in visit.sketch.profile.lists if page_key(url) != key]
        own = [url for url in printed if self._scopes.is_own(url, key, group, name)]
        linked = (url for url in own or self._scopes.own_lists(key, group, name) if not is_service(url))
        return [*filter(self._scopes.may_hold_papers, linked), *([visit.url] if visit.is_list else [])]

    def _rank(self, key: PageKey, has_lists: bool) -> tuple[bool, bool, bool, int]:
        """Sort pages with publications first, then personal sites, which are better maintained than profiles."""
        is_profile = key.host == self._entry.host and "~" not in key.path
        return not has_lists, is_profile, not self._trail.visits[key].sketch.address.is_entry, len(key.path)
