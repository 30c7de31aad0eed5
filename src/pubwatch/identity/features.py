"""What identity compares of a citation. Each value is computed once, when it is first needed."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from pubwatch.citations import Citation
from pubwatch.citations.identifiers import PREPRINT_DOI
from pubwatch.citations.names import all_authors
from pubwatch.identity.cues import cue_pattern
from pubwatch.text.garbling import ascii_skeleton, is_garbled
from pubwatch.text.titles import content_words, is_generic, letters_only
from pubwatch.text.words import find_kinds

ARXIV_DOI = "10.48550/arxiv."
VERSION = re.compile(r"v\d+$")
#: British and American spellings, and plurals: "modelling", "colour", "analyse", "centre", "palaeo", "rivers".
SPELLINGS = (("ll", "l"), ("our", "or"), ("z", "s"), ("tre", "ter"), ("ae", "e"), ("oe", "e"), ("ogue", "og"))
SUBTITLE_MARK = re.compile(r"[:：?!(（―—～〜]|[.,] | [-–]+ ")
#: "Part 2", "Flow II: ...", "Tides. 3. ...", "(第2報)".
PART_NUMBER = re.compile(r"\b(?i:part|vol\.?|volume) \w+|\b[IVX]{1,4}\b[.:]?( |$)|[.:] \d[.:] |第\d|その\d")
MAX_COMPARED_AUTHORS, MAX_DIVISIONS = 30, 4


class Person(NamedTuple):
    family: str
    #: The first letters of the given names.
    initials: frozenset[str]
    #: All words of the name, since a family name and a given name may have been swapped.
    words: frozenset[str]

    def may_be(self, other: "Person") -> bool:
        if self.family == other.family:
            return not (self.initials and other.initials and self.initials.isdisjoint(other.initials))
        return self.family in other.words or other.family in self.words


def is_preprint(citation: Citation) -> bool:
    """Return whether no journal, conference or publisher is said to have taken the paper."""
    return not citation.venue or citation.status == "submitted" or "preprint" in find_kinds("cue", citation.venue)


def is_published(citation: Citation) -> bool:
    return not is_preprint(citation) and citation.status != "to_appear"


class Features:
    def __init__(self, citation: Citation) -> None:
        self.citation = citation
        self.title = citation.title or ""
        self.title_letters, self.text_letters = letters_only(self.title), letters_only(citation.text)
        doi = (citation.doi or "").lower()
        is_preprint_doi = PREPRINT_DOI.match(doi)
        #: The publisher's DOI, which is that of one version.
        self.doi = "" if is_preprint_doi else doi
        self.arxiv = VERSION.sub("", citation.arxiv or (doi[len(ARXIV_DOI) :] if doi.startswith(ARXIV_DOI) else ""))
        #: What the preprint and its published form may share.
        self.preprint_ids = frozenset(filter(None, [self.arxiv, doi if is_preprint_doi else ""]))
        self.links = frozenset(url.split("://")[-1] for url in (citation.pdf_url, citation.url) if url)

    @cached_property
    def sort_key(self) -> tuple[str, str, "_TieBreaker"]:
        """Orders citations by their content alone."""
        return self.title_letters, self.text_letters, _TieBreaker(self.citation)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The title's content words, in one spelling."""
        return tuple(map(_normalise_spelling, content_words(self.title)))

    @cached_property
    def spelled(self) -> str:
        return "".join(self.words) or self.title_letters

    @cached_property
    def divisions(self) -> list[tuple[str, str]]:
        """The title before and after each mark that may begin a subtitle, in the form of `spelled`."""
        marks = list(SUBTITLE_MARK.finditer(self.title))[:MAX_DIVISIONS]
        return [(_spell(self.title[: mark.start()]), _spell(self.title[mark.end() :])) for mark in marks]

    @cached_property
    def has_part_number(self) -> bool:
        return PART_NUMBER.search(self.title) is not None

    @cached_property
    def is_generic(self) -> bool:
        return is_generic(self.title)

    @cached_property
    def is_preprint(self) -> bool:
        return is_preprint(self.citation)

    @cached_property
    def is_published(self) -> bool:
        return is_published(self.citation)

    @cached_property
    def people(self) -> tuple[Person, ...]:
        """The authors, with the page's owner if the item leaves the owner out."""
        citation = self.citation
        return _read_people(citation.authors[:MAX_COMPARED_AUTHORS], citation.owner if citation.omits_owner else None)

    @cached_property
    def has_all_authors(self) -> bool:
        citation = self.citation
        return bool(self.people) and not citation.et_al and not (citation.omits_owner and not citation.owner)

    @cached_property
    def edition(self) -> str:
        """The edition's number. All editions without one, such as "Rev." and "Revised", count as the same."""
        edition = self.citation.edition or "1"
        return edition if edition.isdecimal() else "revised"

    @cached_property
    def is_erratum(self) -> bool:
        return cue_pattern("erratum").match(self.title.lower()) is not None

    @cached_property
    def former_title(self) -> str:
        """The letters that follow "previously circulated as", which begin with the paper's earlier title."""
        text = self.citation.text.lower()
        return letters_only(text[found.end() :]) if (found := cue_pattern("former_title").search(text)) else ""

    @cached_property
    def is_garbled(self) -> bool:
        return is_garbled(self.citation.text or self.title)

    @cached_property
    def skeleton(self) -> str:
        return ascii_skeleton(self.citation.text)

    @cached_property
    def digits(self) -> str:
        """No common encoding uses a digit's byte inside another character."""
        return "".join(filter(str.isdigit, self.skeleton))


@dataclass(frozen=True, slots=True)
class _TieBreaker:
    """Orders citations by all their fields. Few have the same text, so few are ever written out for this."""

    citation: Citation

    def __lt__(self, other: "_TieBreaker") -> bool:
        return repr(self.citation) < repr(other.citation)


@lru_cache(maxsize=4096)
def _read_people(authors: tuple[str, ...], owner: str | None) -> tuple[Person, ...]:
    """Splitting names is the costliest step of matching, and a team writes many papers."""
    return tuple(
        Person(
            letters_only(name.family),
            frozenset(letters_only(word)[:1] for word in name.given.replace("-", " ").split()),
            frozenset([*content_words(f"{name.given} {name.family}"), letters_only(name.family + name.given)]),
        )
        for name in all_authors(Citation(authors=authors, omits_owner=bool(owner), owner=owner))
    )


def _spell(text: str) -> str:
    return "".join(map(_normalise_spelling, content_words(text)))


@lru_cache(maxsize=1 << 14)
def _normalise_spelling(word: str) -> str:
    if len(word) < 5:
        return word
    word = word.removesuffix("s")
    for british, american in SPELLINGS:
        word = word.replace(british, american)
    return word
