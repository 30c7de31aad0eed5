"""Group the pages that are about the same researcher."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from pubwatch.crawl.scope import FOLDER_PAGE, PAGE_EXTENSION
from pubwatch.discovery.department import routes
from pubwatch.discovery.department.links import PageLink
from pubwatch.discovery.department.walk import CrawlLog
from pubwatch.discovery.department.wording import are_different_people, is_language_label, is_same_name, parse_name
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.fetch import page_key
from pubwatch.fetch.urls import PageKey

Pair = tuple[PageKey, PageKey]
#: What marks a translation in an address: "/en/", "index-e.html", "li.ja.html", "?lang=de".
LANGUAGE = re.compile(r"(?<=[/_.=-])(en|eng|english|de|es|fr|it|ja|jp|ko|kr|pt|ru|zh|cn)(-[a-z]{2})?\b|(?<=[_-])[ej]$")
#: A "website" linked from more profiles is the lab's or the university's. Two profiles may be translations.
MAX_PROFILES = 2


class Persons:
    def __init__(self, trail: CrawlLog, found: Mapping[PageKey, Candidate]) -> None:
        self._trail, self._found = trail, found
        #: For each page that a directory lists: that directory, and the link.
        self.listed: dict[PageKey, tuple[str, PageLink]] = {}
        for url, entries in trail.listings.items():
            for entry in sorted(entries, key=lambda entry: not parse_name(entry.text)):
                self.listed.setdefault(trail.key(entry.url), (url, entry))
        listings = set(map(page_key, trail.listings))
        self._pages = [key for key, each in found.items() if each.verdict != "rejected" and key not in listings]

    def person_name(self, key: PageKey) -> str | None:
        """Return the name printed on a page, or else the name under which a directory links to it."""
        return self.printed_name(key) or (parse_name(self.listed[key][1].text) if key in self.listed else None)

    def websites(self) -> dict[PageKey, list[str]]:
        """Return the URLs that each member's page links to as the member's own site."""
        profiles = [
            key for key in self._trail.visits if key in self._pages or (key in self.listed and self.person_name(key))
        ]
        linked = {key: routes.find_websites(self._trail.visits[key], self.person_name(key)) for key in profiles}
        counts = Counter(page_key(url) for urls in linked.values() for url in urls)
        return {
            key: [url for url in urls if counts[page_key(url)] <= MAX_PROFILES and not _is_above(page_key(url), key)]
            for key, urls in linked.items()
        }

    def groups(self, named: Iterable[PageKey]) -> list[list[PageKey]]:
        """Return the pages of each researcher. The `named` pages are somebody's, whatever the classifier says."""
        groups = {key: [key] for key in [*self._pages, *named]}
        wanted = set(groups)
        for one, other in [
            *self._frames(),
            *self._entries(),
            *self._own_sites(),
            *self._translations(),
            *self._inner_pages(),
        ]:
            first, second = groups.get(one, [one]), groups.get(other, [other])
            names = ((self.person_name(a), self.person_name(b)) for a in first for b in second)
            if first is not second and one != other and not any(are_different_people(*pair) for pair in names):
                groups |= dict.fromkeys(joined := first + second, joined)
        distinct = {id(group): group for group in groups.values()}.values()
        return [group for group in distinct if not wanted.isdisjoint(group)]

    def printed_name(self, key: PageKey) -> str | None:
        visit = self._trail.visits[key]
        return (self._found[key].name if key in self._found else None) or visit.sketch.profile.name or visit.owner

    def _frames(self) -> Iterator[Pair]:
        """Pair a frameset with the homepage that it shows. A frameset that lists people is the department's."""
        trail, pages = self._trail, set(self._pages)
        for key, visit in trail.visits.items():
            framed = trail.framed(key)
            if not any(trail.listings.get(each.url) for each in [visit, *(trail.visits[inner] for inner in framed)]):
                yield from ((key, inner) for inner in framed if inner in pages)

    def _entries(self) -> Iterator[Pair]:
        """Pair the profile and the website that one directory entry links to."""
        for entries in self._trail.listings.values():
            named = {(each.line, each.person): self._trail.key(each.url) for each in entries if parse_name(each.text)}
            for entry in entries:
                key = self._trail.key(entry.url)
                if entry.person and key in self._trail.visits and not parse_name(entry.text):
                    first = named.setdefault((entry.line, entry.person), key)
                    if first in self._trail.visits and is_same_name(self.printed_name(key), entry.person):
                        yield first, key

    def _own_sites(self) -> Iterator[Pair]:
        for key, urls in self.websites().items():
            for site in filter(self._trail.visits.__contains__, map(self._trail.key, urls)):
                is_alike = site in self._pages or is_same_name(self.printed_name(site), self.person_name(key))
                if is_alike and not self._are_namesakes(key, site):
                    yield key, site

    def _translations(self) -> Iterator[Pair]:
        first: dict[tuple[str, ...], PageKey] = {}
        for key in self._pages:
            original = first.setdefault(without_language(key), key)
            if not self._are_namesakes(original, key):
                yield original, key
            for mention in self._trail.visits[key].mentions:
                if is_language_label(mention.text) and (other := self._trail.key(mention.url)) in self._pages:
                    yield key, other

    def _inner_pages(self) -> Iterator[Pair]:
        """Pair a homepage with its CV or "about" page, which the classifier may accept too."""
        entry = self._trail.key(next(iter(self._trail.visits.values())).url)
        if self._trail.is_personal and entry in self._trail.visits:  # its front page may show little but a name
            yield from ((entry, key) for key in self._pages if key not in self.listed and _is_above(entry, key))
        by_host = defaultdict(list)
        for key in self._pages:
            by_host[key.host].append(key)
        for key in self._pages:
            linked = {self._trail.key(mention.url) for mention in self._trail.visits[key].mentions}
            for other in by_host[key.host]:
                if other in self.listed and key in self.listed:
                    continue
                if _is_above(key, other) or (
                    other in linked and is_same_name(self.person_name(key), self.person_name(other))
                ):
                    yield key, other

    def _are_namesakes(self, one: PageKey, other: PageKey) -> bool:
        """Whether two pages have separate entries in the same directory."""
        if one not in self.listed or other not in self.listed:
            return False
        (here, first), (there, second) = self.listed[one], self.listed[other]
        return here == there and first.line != second.line and bool(parse_name(first.text) and parse_name(second.text))


def _is_above(upper: PageKey, lower: PageKey) -> bool:
    """Whether `upper` is the page of a folder that contains `lower`."""
    folder, _, file = upper.path.rpartition("/")
    own = folder if FOLDER_PAGE.fullmatch(file) else PAGE_EXTENSION.sub("", upper.path)
    return upper.host == lower.host and not upper.query and lower.path.startswith(f"{own}/")


def without_language(key: PageKey) -> tuple[str, ...]:
    bare = (LANGUAGE.sub("", part.lower()) for part in (PAGE_EXTENSION.sub("", key.path), key.query))
    return key.host, *(word for word in re.findall(r"[^\W_]+", " ".join(bare)) if word not in ("index", "lang", "hl"))
