"""Divide one host of a crawl among its researchers, so that each is scanned without their colleagues' pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pubwatch.crawl.scope import PAGE_EXTENSION, Scope
from pubwatch.discovery.department.wording import are_different_people, is_same_name
from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.discovery.homepages.paths import path_segments
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.fetch import page_key
from pubwatch.fetch.media import OTHER_FILE
from pubwatch.lists.owner import name_key
from pubwatch.warc.index import index_key
from pubwatch.warc.pages import normalise_archived_url

#: A page's place on its host, without language and extension: ("people", "li").
Place = tuple[str, ...]
#: Returns the URL under which a page is archived, if it is.
FindPage = Callable[[str], str | None]
#: What follows a page's name in the names of its subpages: "li/cv", "li-papers", "li2".
SUBPAGE = re.compile(r"[\W\d_]")


class Territory(NamedTuple):
    """The part of a crawl that is one researcher's."""

    #: Their best page, with the details from all their pages. Unless it is a `homepage`, the papers must confirm it.
    candidate: Candidate
    #: Their pages. The scan starts at the first.
    pages: tuple[str, ...]
    #: The entry page of a folder around them that has no other researcher. It may be theirs, or their institute's.
    outer: str | None = None
    #: Colleagues share the folder of the first page, so only `pages`, `lists` and their subpages are theirs.
    is_shared: bool = False
    lists: tuple[str, ...] = ()
    #: The index keys of colleagues' pages and folders within theirs, and of lists that others claim.
    foreign: frozenset[bytes] = frozenset()

    @property
    def has_own_folder(self) -> bool:
        return _is_folder_page(self.pages[0])

    def admits(self, url: str) -> bool:
        key = index_key(url)
        if key in map(index_key, self.pages):
            return True
        folders = (key[: at + 1] for at, byte in enumerate(key) if byte == ord("/"))
        if key in self.foreign or not self.foreign.isdisjoint(folders):
            return False
        there = page_key(url)
        if not self.is_shared or there.host != page_key(self.pages[0]).host or OTHER_FILE.search(there.path):
            return True
        return any(_is_subpage(url, own) for own in (*self.pages, *self.lists))


@dataclass(slots=True, eq=False)
class _Person:
    pages: list[Candidate] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(page.name for page in self.pages if page.name))


def divide_host(candidates: Iterable[Candidate], list_urls: Iterable[str], find_page: FindPage) -> Iterator[Territory]:
    """Yield the territories of a host. `list_urls` are its pages that are named like a publication list."""
    pages = [replace(each, url=normalise_archived_url(each.url)) for each in candidates]
    persons = _group([each for each in pages if each.verdict != "rejected"])
    unclaimed = _find_unclaimed(persons, pages, list_urls, find_page)
    # A site that only may be somebody's does not narrow the territory of a researcher who was found.
    for some, neighbours in ((persons, persons), (unclaimed, persons + unclaimed)):
        within: defaultdict[Place, dict[_Person, None]] = defaultdict(dict)
        for person in neighbours:
            for place in {each for page in person.pages for each in _enclosing(_place(page.url))}:
                within[place][person] = None
        claims = Counter(key for person in neighbours for key in {index_key(url) for url in _lists(person)})
        yield from (_build_territory(person, within, claims, find_page) for person in some)


def _build_territory(
    person: _Person, within: dict[Place, dict[_Person, None]], claims: Counter[bytes], find_page: FindPage
) -> Territory:
    first = person.pages[0]
    place, scope = _place(first.url), Scope(first.url)
    is_folder = _is_folder_page(first.url)
    is_shared = not is_folder and len(within[place[:-1]]) > 1
    inner = [page.url for other in within[place] if other is not person for page in other.pages] if is_folder else []
    # A list that several people link to is their group's, unless it is in this person's own folder.
    shared = [url for url in _lists(person) if claims[index_key(url)] > 1 and not (is_folder and scope.contains(url))]
    outer = None
    for url in _folders_above(first.url):
        if len(within.get(_place(url), ())) > 1:
            break
        if (found := find_page(url)) and index_key(found) != index_key(first.url):
            outer = found
    ranked = sorted(person.pages, key=lambda page: (page.verdict != "homepage", not _is_folder_page(page.url)))
    names = Counter(page.name for page in ranked if page.name)
    candidate = replace(
        ranked[0],
        name=max(names, key=names.__getitem__, default=None),
        affiliation=next((page.affiliation for page in ranked if page.affiliation), None),
        orcid=next((page.orcid for page in ranked if page.orcid), None),
        evidence=(),
    )
    own_keys = [index_key(page.url) for page in person.pages]
    foreign = (key for key in map(index_key, [*inner, *shared]) if not any(own.startswith(key) for own in own_keys))
    lists = tuple(url for url in _lists(person) if url not in shared)
    return Territory(candidate, tuple(page.url for page in person.pages), outer, is_shared, lists, frozenset(foreign))


def _group(pages: Sequence[Candidate]) -> list[_Person]:
    """Group the pages that are about one person, with the outermost first."""
    persons: list[_Person] = []
    by_place: dict[Place, _Person] = {}
    by_name: dict[frozenset[str], _Person] = {}
    is_personal_host = len({name_key(page.name) for page in pages if page.name and page.name.isascii()}) <= 1
    for page in sorted(pages, key=_outermost_first):
        place, key = _place(page.url), name_key(page.name) if page.name else None
        around = next((by_place[each] for each in _enclosing(place) if each in by_place), None)
        namesake = by_name.get(key) if key else None
        if around and _belongs_to(page, around):
            person = around
        elif namesake and _is_same_person(page, namesake, is_personal_host=is_personal_host):
            person = namesake
        else:
            persons.append(person := _Person())
        person.pages.append(page)
        by_place.setdefault(place, person)
        if key:
            by_name.setdefault(key, person)
    return sorted(persons, key=lambda person: person.pages[0].url)


def _outermost_first(page: Candidate) -> tuple[int, bool, int, str]:
    return len(_place(page.url)), not parse_address(page.url).is_entry, len(page.url), page.url


def _belongs_to(page: Candidate, person: _Person) -> bool:
    """Whether a page at or below a person's page is theirs too."""
    first = person.pages[0]
    if index_key(page.url) == index_key(first.url) or any(is_same_name(page.name, name) for name in person.names):
        return True
    if _place(page.url) == _place(first.url) and _is_folder_page(page.url):  # a translation
        return True
    is_stranger = any(are_different_people(page.name, name) for name in person.names)
    is_owner = bool(person.names) or bool(_personal_folder(first.url))
    return is_owner and not is_stranger and _personal_folder(page.url) == _personal_folder(first.url)


def _is_same_person(page: Candidate, namesake: _Person, *, is_personal_host: bool) -> bool:
    """Two pages side by side in a directory, or in two personal folders, are two people even with one name."""
    first = namesake.pages[0].url
    folders = {_personal_folder(page.url), _personal_folder(first)}
    if len(folders - {""}) > 1:
        return False
    is_beside = _place(page.url)[:-1] == _place(first)[:-1] and len(folders) == 1
    return is_personal_host or not is_beside or not set(page.lists).isdisjoint(_lists(namesake))


def _find_unclaimed(
    persons: Sequence[_Person], pages: Sequence[Candidate], list_urls: Iterable[str], find_page: FindPage
) -> list[_Person]:
    """Return a possible person for each site that may have a list, and in which no homepage was found."""
    places = [_place(page.url) for person in persons for page in person.pages]
    taken = {place for person in persons for page in person.pages if _owns(person) for place in _reach(page.url)}
    occupied = {each for place in places for each in _enclosing(place)}
    linked = {index_key(url) for person in persons for url in _lists(person)}
    rejected = {index_key(page.url): page for page in pages if page.verdict == "rejected"}
    leads = [page.url for page in rejected.values() if page.lists or _is_site_entry(page.url)]
    # Several pages with a name and a list, or from one script, are a department's profiles and not one site.
    signed = _group([page for page in rejected.values() if (page.name and page.url in page.lists) or "?" in page.url])
    members = [each for each in signed if taken.isdisjoint(_enclosing(_place(each.pages[0].url)))]
    members = members if len(members) > 1 else []
    occupied |= {each for person in members for page in person.pages for each in _enclosing(_place(page.url))}
    found: dict[Place, _Person] = {}
    for url in sorted({*leads, *list_urls}, key=lambda url: (len(_place(url)), url)):
        around = [each for each in _enclosing(_place(url)) if not _personal_folder(url) or _has_tilde(each)]
        if index_key(url) in linked or not taken.isdisjoint(around):
            continue
        free = (folder for folder in _folders_above(url) if _place(folder) not in occupied)
        entries = [entry for entry in map(find_page, free) if entry]
        # The nearest entry page above the list, so that the members of a department stay apart.
        entry = next((each for each in entries if _place(each) != _place(url)), url)
        entry = url if _is_site_entry(url) else entry
        page = rejected.get(index_key(entry)) or Candidate(entry, 0, "rejected")
        found.setdefault(_place(entry), _Person([page]))
    return members + [person for place, person in found.items() if place not in occupied]


def _owns(person: _Person) -> bool:
    return bool(person.names) or any(page.verdict == "homepage" for page in person.pages)


def _reach(url: str) -> list[Place]:
    """Return the places that a scan from this page covers."""
    place = _place(url)
    is_at_top = not _is_folder_page(url) and (len(place) == 1 or _has_tilde(place[-2:-1]))
    return [place, place[:-1]] if is_at_top else [place]


def _lists(person: _Person) -> list[str]:
    return list(dict.fromkeys(url for page in person.pages for url in page.lists))


def _place(url: str) -> Place:
    address = parse_address(url)
    segments = path_segments(address)
    if _is_folder_page(url) or not segments:
        return segments
    # "a.lima" and "a.sousa" are two places, and so are "person.php?id=1" and "person.php?id=2".
    return (*segments[:-1], PAGE_EXTENSION.sub("", address.file).lower())


def _is_folder_page(url: str) -> bool:
    address = parse_address(url)
    return path_segments(address) == path_segments(address._replace(file=""))


def _is_site_entry(url: str) -> bool:
    place = _place(url)
    return _is_folder_page(url) and (not place or _has_tilde(place[-1:]))


def _enclosing(place: Place) -> list[Place]:
    """Return a place and those above it, nearest first."""
    return [place[:length] for length in range(len(place), -1, -1)]


def _folders_above(url: str) -> Iterator[str]:
    """Yield the URLs of the folders around a page, nearest first, without leaving a personal folder."""
    folder = url.partition("?")[0]
    while folder.count("/") > 2:
        folder = folder.rpartition("/")[0]
        yield f"{folder}/"
        if folder.rpartition("/")[2].lower().startswith(("~", "%7e")):
            return


def _personal_folder(url: str) -> str:
    return next((step for step in _place(url) if step.startswith("~")), "")


def _has_tilde(place: Place) -> bool:
    return any(step.startswith("~") for step in place)


def _is_subpage(url: str, own: str) -> bool:
    there, here = page_key(url), page_key(own)
    if here.query:
        return there.path == here.path and set(here.query.split("&")) <= set(there.query.split("&"))
    stem = PAGE_EXTENSION.sub("", here.path).rstrip("/")
    return there.path == stem or (there.path.startswith(stem) and bool(SUBPAGE.match(there.path, len(stem))))
