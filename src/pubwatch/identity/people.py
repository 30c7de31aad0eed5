"""Tells whether citations are by a set of people. Names are matched leniently, so that no own paper is lost."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

from pubwatch.citations import Citation
from pubwatch.text import words
from pubwatch.text.titles import letters_only

#: A word of a name and the initial of another of its words. "M. Okoro" and "OKORO Mara" share ("okoro", "m").
Key = tuple[str, str]
Script = Literal["latin", "other alphabet", "unspaced"]

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")  # "Okoro", "O'Neil"
GREEK = "\u0370"  # the first letter after the Latin scripts
SPELLINGS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "a"})
UMLAUT = re.compile(r"(?<=[aou])e")  # "Mueller" is "Müller"
MAX_NAME_WORDS = 6
#: Fewer items than this say nothing about whose list they are.
MIN_ITEMS = 3
#: A list's lead author is on this share of the items that print authors.
LEAD_SHARE = 0.5
#: People who are on at most this share of a list are hardly ever on it, like a teacher on a syllabus.
RARE_SHARE = 0.2
#: Co-authors who are on more than this share of a list make it the site's, though its people are not named.
COAUTHOR_SHARE = 0.35


@dataclass(frozen=True, slots=True)
class People:
    keys: frozenset[Key] = frozenset()
    #: The words of their names, for an author who is printed by surname alone or was not recognised.
    surnames: frozenset[str] = frozenset()
    scripts: frozenset[Script] = frozenset()

    @classmethod
    def from_keys(cls, keys: Iterable[Key]) -> Self:
        unique = frozenset(keys)
        surnames = frozenset(word for word, _ in unique)
        return cls(unique, surnames, frozenset(map(_script, surnames)))

    @classmethod
    def from_names(cls, names: Iterable[str]) -> Self:
        return cls.from_keys(key for name in names for key in name_keys(name))

    def __bool__(self) -> bool:
        return bool(self.keys)

    def __or__(self, other: "People") -> "People":
        return People(self.keys | other.keys, self.surnames | other.surnames, self.scripts | other.scripts)

    def is_author_of(self, citation: Citation) -> bool:
        """Return whether one of them is among the item's authors or editors, as parsed."""
        keys = _citation_keys(citation)
        return not self.keys.isdisjoint(keys) or any(
            (word, "") in self.keys or (not initial and word in self.surnames) for word, initial in keys
        )

    def is_named_in(self, citation: Citation) -> bool:
        """Like `is_author_of`, but also search the item's text outside its title, in case its authors were misread."""
        if self.is_author_of(citation):
            return True
        text = citation.text.replace(citation.title or "", " ", 1)
        # A namesake among the parsed authors has another initial, and is another person.
        surnames = self.surnames - {word for word, _ in _citation_keys(citation)}
        if "unspaced" in self.scripts:
            letters = letters_only(text)
            if any(name in letters for name in surnames if name >= words.UNSPACED):
                return True
        return any(word[0].isupper() and fold_word(word) in surnames for word in WORD.findall(text))


def find_lead_authors(citations: Iterable[Citation]) -> People:
    """Return those who are on at least half of the items that print authors."""
    authored = [citation for citation in citations if citation.authors and not citation.omits_owner]
    return _find_authors(authored, max(MIN_ITEMS, LEAD_SHARE * len(authored)))


def find_recurring_authors(citations: Iterable[Citation]) -> People:
    return _find_authors(citations, 2)


def is_by(citations: Sequence[Citation], people: People) -> bool:
    """Return whether the people are often among the authors, or the list leaves its owner out."""
    if 2 * sum(citation.omits_owner for citation in citations) > len(citations):
        return True
    own = sum(_is_joint_work(citation) or people.is_author_of(citation) for citation in citations)
    return own > RARE_SHARE * len(citations)


def is_by_strangers(
    citations: Sequence[Citation], people: People, coauthors: People, *, trusts_et_al: bool, min_items: int = MIN_ITEMS
) -> bool:
    """Return whether most items print their authors, and these are hardly ever the people or their co-authors.

    "Et al." may hide one of the people, so such an item counts only with `trusts_et_al`.
    """
    rest = [citation for citation in citations if not (_is_joint_work(citation) or people.is_author_of(citation))]
    min_rest = (1 - RARE_SHARE) * len(citations)
    if len(rest) < min_rest or len(rest := [each for each in rest if not people.is_named_in(each)]) < min_rest:
        return False
    if sum(map(coauthors.is_author_of, citations)) > COAUTHOR_SHARE * len(citations):
        return False
    strangers = sum(_shows_authors(each, people) and (trusts_et_al or not each.et_al) for each in rest)
    return strangers >= max(min_items, len(citations) / 2)


def _is_joint_work(citation: Citation) -> bool:
    """Return whether the item says "with X"."""
    return citation.omits_owner and bool(citation.authors)


def _shows_authors(citation: Citation, people: People) -> bool:
    """Return whether the people would be recognised in the item: it prints persons, in a script known for them."""
    if citation.omits_owner or any(map(_is_collective, citation.authors)):
        return False
    scripts = {_script(word) for name in citation.authors for word, _ in name_keys(name)}
    return bool(scripts) and (not people or scripts <= people.scripts)


def _is_collective(name: str) -> bool:
    return "organisations" in words.find_kinds("name", name) or "group" in words.find_kinds("owner", name)


def _find_authors(citations: Iterable[Citation], min_items: float) -> People:
    papers = {citation.title or citation.text: citation for citation in citations}
    counts = Counter(key for citation in papers.values() for key in _citation_keys(citation))
    return People.from_keys(key for key, count in counts.items() if count >= min_items)


def _citation_keys(citation: Citation) -> frozenset[Key]:
    return _list_keys(citation.authors + citation.editors * (not citation.authors))


@lru_cache(maxsize=1 << 13)
def _list_keys(names: tuple[str, ...]) -> frozenset[Key]:
    return frozenset(key for name in names for key in name_keys(name))


@lru_cache(maxsize=1 << 14)
def name_keys(name: str) -> frozenset[Key]:
    """Any word may be the surname, since lists differ in the order of names and in which of two surnames they print."""
    parts = WORD.findall(name)[:MAX_NAME_WORDS]
    unspaced = letters_only("".join(part for part in parts if part >= words.UNSPACED))
    keys = {(unspaced, "")} if len(unspaced) > 1 else set()
    particles = words.keywords("name", "particles")
    parts = [part for part in parts if part < words.UNSPACED and part not in particles and fold_word(part)]
    for at, part in enumerate(parts):
        are_initials = len(part) == 1 or (part.isupper() and len(part) <= 3 and not name.isupper())  # "Okoro MJ"
        if not are_initials:
            initials = [fold_word(other)[0] for other in parts[:at] + parts[at + 1 :]]
            keys.update((fold_word(part), initial) for initial in initials or [""])
    return frozenset(keys)


@lru_cache(maxsize=1 << 14)
def fold_word(word: str) -> str:
    return UMLAUT.sub("", letters_only(word).translate(SPELLINGS))


def _script(word: str) -> Script:
    return "latin" if word < GREEK else "other alphabet" if word < words.UNSPACED else "unspaced"
