"""Keyword lists to one automaton, and a text to its vector: a bit for each list."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from pubwatch.discovery.keywords.texts import Texts, normalised
from pubwatch.text.words import UNSPACED

#: A vector is one signed 64-bit integer.
MAX_LISTS = 63


@dataclass(frozen=True, slots=True)
class KeywordList:
    name: str
    #: Whether the property is one that the members of an organisation share.
    is_organisation: bool
    #: Words or phrases. "profess*" stands for all words that start so. Those in CJK scripts match inside words too.
    words: tuple[str, ...]


class Keywords:
    """Bit `n` of a vector stands for `lists[n]`."""

    def __init__(self, lists: Iterable[KeywordList]) -> None:
        self.lists = tuple(lists)
        #: The bits of the organisation-related lists.
        self.organisation = sum(each.is_organisation << bit for bit, each in enumerate(self.lists))
        places: defaultdict[str, set[int]] = defaultdict(set)
        for place, each in enumerate(self.lists):
            for word in each.words:
                places[word].add(place)
        self._words = list(places)
        self._bits = np.array([sum(1 << place for place in some) for some in places.values()], np.int64)
        self._automaton = BytesAhoCorasick(map(_pattern, places), implementation=Implementation.DFA)

    def __reduce__(self) -> tuple[type["Keywords"], tuple[tuple[KeywordList, ...]]]:
        return Keywords, (self.lists,)  # an automaton cannot be sent to another process

    def vectors(self, texts: Texts) -> NDArray[Any]:
        owners, keywords = self._matches(texts)
        vectors = np.zeros(texts.size, np.int64)
        np.bitwise_or.at(vectors, owners, self._bits[keywords])
        return vectors

    def names(self, vector: int) -> tuple[str, ...]:
        return tuple([each.name for bit, each in enumerate(self.lists) if vector >> bit & 1])

    def found(self, text: str) -> set[str]:
        """The keywords in a text, as their lists spell them."""
        return {self._words[keyword] for keyword in self._matches(Texts.of([text]))[1].tolist()}

    def counts(self, texts: Texts) -> NDArray[Any]:
        """For each text, how many different keywords of each list it has."""
        owners, keywords = self._matches(texts)
        owners, keywords = np.divmod(np.unique(owners * len(self._words) + keywords), len(self._words))
        matches, lists = np.nonzero(self._bits[keywords, None] >> np.arange(len(self.lists)) & 1)
        counts = np.zeros((texts.size, len(self.lists)), np.int64)
        np.add.at(counts, (owners[matches], lists), 1)
        return counts

    def _matches(self, texts: Texts) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each match, the number of its text and that of its keyword."""
        found = self._automaton.find_matches_as_indexes(texts.data, overlapping=True)
        keywords, starts, _ = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 3).T
        return texts.owners(starts), keywords


def _pattern(keyword: str) -> bytes:
    """Words are set apart by single spaces, so a space in the pattern is a word's edge."""
    text = b" ".join(normalised(keyword)).decode()
    is_open_ended = keyword.endswith("*") or text[-1] >= UNSPACED
    return f"{' ' * (text[0] < UNSPACED)}{text}{' ' * (not is_open_ended)}".encode()
