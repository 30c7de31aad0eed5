"""Which of the pages that were found are about one and the same researcher."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from pubwatch.crawl.scope import FOLDER_PAGE, PAGE_EXTENSION
from pubwatch.discovery.department import routes
from pubwatch.discovery.department.visits import Mention
from pubwatch.discovery.department.walk import Trail
from pubwatch.discovery.department.wording import are_two_people, is_same_name, name_in, names_language
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.fetch import page_key
from pubwatch.fetch.urls import PageKey

Pair = tuple[PageKey, PageKey]
#: What marks a translation in an address: "/en/", "index-e.html", "li.ja.html", "?lang=de".
LANGUAGE = re.compile(r"(?<=[/_.=-])(en|eng|english|de|es|fr|it|ja|jp|ko|kr|pt|ru|zh|cn)(-[a-z]{2})?\b|(?<=[_-])[ej]$")
#: A "website" that more profiles than this link to is the lab's or the university's. Two may be translations.
MOST_PROFILES = 2


class Persons:
    def __init__(self, trail: Trail, found: Mapping[PageKey, Candidate]) -> None:
        self._trail, self._found = trail, found
        #: For each page that a directory lists: that directory, and the link.
        self.listed: dict[PageKey, tuple[str, Mention]] = {}
        for url, entries in trail.listings.items():
            for entry in sorted(entries, key=lambda entry: not name_in(entry.text)):
                self.listed.setdefault(trail.key(entry.url), (url, entry))
        listings = set(map(page_key, trail.listings))
        self._pages = [key for key, each in found.items() if each.verdict != "rejected" and key not in listings]

    def name_of(self, key: PageKey) -> str | None:
        """The name that a page prints, or else the one by which a directory links to it."""
        return self._printed_name(key) or (name_in(self.listed[key][1].text) if key in self.listed else None)

    def websites(self) -> dict[PageKey, list[str]]:
        """The sites that each member's page points to as that member's own."""
        profiles = [
            key for key in self._trail.visits if key in self._pages or (key in self.listed and self.name_of(key))
        ]
        linked = {key: routes.websites(self._trail.visits[key], self.name_of(key)) for key in profiles}
        counts = Counter(page_key(url) for urls in linked.values() for url in urls)
        return {
            key: [url for url in urls if counts[page_key(url)] <= MOST_PROFILES and not _is_above(page_key(url), key)]
            for key, urls in linked.items()
        }

    def groups(self) -> list[list[PageKey]]:
        """The pages of each researcher."""
        groups = {key: [key] for key in self._pages}
        for one, other in [*self._entries(), *self._own_sites(), *self._translations(), *self._inner_pages()]:
            first, second = groups.get(one, [one]), groups.get(other, [other])
            names = ((self.name_of(a), self.name_of(b)) for a in first for b in second)
            if first is not second and one != other and not any(are_two_people(*pair) for pair in names):
                groups |= dict.fromkeys(joined := first + second, joined)
        distinct = {id(group): group for group in groups.values()}.values()
        return [group for group in distinct if not set(group).isdisjoint(self._pages)]

    def _printed_name(self, key: PageKey) -> str | None:
        visit = self._trail.visits[key]
        return (self._found[key].name if key in self._found else None) or visit.sketch.profile.name or visit.owner

    def _entries(self) -> Iterator[Pair]:
        """A directory's entry may link to both a profile and a website."""
        for entries in self._trail.listings.values():
            named = {(each.line, each.person): self._trail.key(each.url) for each in entries if name_in(each.text)}
            for entry in entries:
                key = self._trail.key(entry.url)
                if entry.person and key in self._trail.visits and not name_in(entry.text):
                    first = named.setdefault((entry.line, entry.person), key)
                    if first in self._trail.visits and is_same_name(self._printed_name(key), entry.person):
                        yield first, key

    def _own_sites(self) -> Iterator[Pair]:
        for key, urls in self.websites().items():
            for site in filter(self._trail.visits.__contains__, map(self._trail.key, urls)):
                is_alike = site in self._pages or is_same_name(self._printed_name(site), self.name_of(key))
                if is_alike and not self._are_namesakes(key, site):
                    yield key, site

    def _translations(self) -> Iterator[Pair]:
        first: dict[tuple[str, ...], PageKey] = {}
        for key in self._pages:
            original = first.setdefault(_without_language(key), key)
            if not self._are_namesakes(original, key):
                yield original, key
            for mention in self._trail.visits[key].mentions:
                if names_language(mention.text) and (other := self._trail.key(mention.url)) in self._pages:
                    yield key, other

    def _inner_pages(self) -> Iterator[Pair]:
        """A CV or an "about" page reads like a homepage too."""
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
                if _is_above(key, other) or (other in linked and is_same_name(self.name_of(key), self.name_of(other))):
                    yield key, other

    def _are_namesakes(self, one: PageKey, other: PageKey) -> bool:
        """Whether one directory gives each of two pages an entry of its own."""
        if one not in self.listed or other not in self.listed:
            return False
        (here, first), (there, second) = self.listed[one], self.listed[other]
        return here == there and first.line != second.line and bool(name_in(first.text) and name_in(second.text))


def _is_above(upper: PageKey, lower: PageKey) -> bool:
    """Whether a page stands for a folder that holds the other."""
    folder, _, file = upper.path.rpartition("/")
    own = folder if FOLDER_PAGE.fullmatch(file) else PAGE_EXTENSION.sub("", upper.path)
    return upper.host == lower.host and not upper.query and lower.path.startswith(f"{own}/")


def _without_language(key: PageKey) -> tuple[str, ...]:
    bare = (LANGUAGE.sub("", part.lower()) for part in (PAGE_EXTENSION.sub("", key.path), key.query))
    return key.host, *(word for word in re.findall(r"[^\W_]+", " ".join(bare)) if word not in ("index", "lang", "hl"))
