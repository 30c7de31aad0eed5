"""Match keyword lists against texts. A text's vector has one bit for each list that matches."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from pubwatch.discovery.keywords.texts import Texts, tokenise
from pubwatch.text.words import UNSPACED

#: A vector is one signed 64-bit integer.
MAX_LISTS = 63
#: The position of a word that is not in a text, or that comes later than this.
NO_POSITION = 1_000


@dataclass(frozen=True, slots=True)
class KeywordList:
    name: str
    #: Whether the property is one that the members of an organisation share.
    is_organisation: bool
    #: Words or phrases. "profess*" matches any word with that prefix. CJK keywords also match inside words.
    words: tuple[str, ...]


class MatchCounts(NamedTuple):
    """Each array has a row for each text and a column for each keyword list."""

    #: How many different keywords occur.
    distinct: NDArray[Any]
    #: How many matches there are, with repeats.
    total: NDArray[Any]
    #: How many words come before the first match, or `NO_POSITION`.
    first: NDArray[Any]


class Keywords:
    """A matcher for several keyword lists. Bit `n` of a vector stands for `lists[n]`."""

    def __init__(self, lists: Iterable[KeywordList]) -> None:
        self.lists = tuple(lists)
        #: The bits of the organisation-related lists.
        self.organisation = sum(each.is_organisation << bit for bit, each in enumerate(self.lists))
        bits_by_word: defaultdict[str, set[int]] = defaultdict(set)
        for bit, each in enumerate(self.lists):
            for word in each.words:
                bits_by_word[word].add(bit)
        self._words = list(bits_by_word)
        self._bits = np.array([sum(1 << bit for bit in bits) for bits in bits_by_word.values()], np.int64)
        self._automaton = BytesAhoCorasick(map(_pattern, bits_by_word), implementation=Implementation.DFA)

    def __reduce__(self) -> tuple[type["Keywords"], tuple[tuple[KeywordList, ...]]]:
        return Keywords, (self.lists,)  # the automaton cannot be pickled, so a worker process rebuilds it

    def vectors(self, texts: Texts) -> NDArray[Any]:
        indexes, keywords, _ = self._find_matches(texts)
        vectors = np.zeros(texts.size, np.int64)
        np.bitwise_or.at(vectors, indexes, self._bits[keywords])
        return vectors

    def names(self, vector: int) -> tuple[str, ...]:
        return tuple([each.name for bit, each in enumerate(self.lists) if vector >> bit & 1])

    def find(self, text: str) -> set[str]:
        """Return the keywords that occur in a text, spelled as in their lists."""
        return {self._words[keyword] for keyword in self._find_matches(Texts.of([text]))[1].tolist()}

    def counts(self, texts: Texts) -> MatchCounts:
        """Return how often and how early each list matches in each text."""
        indexes, keywords, offsets = self._find_matches(texts)
        is_first = np.zeros(len(indexes), np.int64)
        is_first[np.unique(indexes * len(self._words) + keywords, return_index=True)[1]] = 1
        matches, lists = np.nonzero(self._bits[keywords, None] >> np.arange(len(self.lists)) & 1)
        cells = indexes[matches], lists
        distinct, total = np.zeros((2, texts.size, len(self.lists)), np.int64)
        first = np.full_like(total, NO_POSITION)
        np.add.at(distinct, cells, is_first[matches])
        np.add.at(total, cells, 1)
        np.minimum.at(first, cells, texts.words_before(offsets)[matches])
        return MatchCounts(distinct, total, first)

    def _find_matches(self, texts: Texts) -> tuple[NDArray[Any], ...]:
        """Return the index of the text, the index of the keyword and the offset for each match."""
        found = self._automaton.find_matches_as_indexes(texts.data, overlapping=True)
        keywords, starts, _ = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 3).T
        return texts.indexes_at(starts), keywords, starts


def _pattern(keyword: str) -> bytes:
    """Return the bytes to search for. Words are separated by single spaces, so a space marks a word boundary."""
    text = b" ".join(tokenise(keyword)).decode()
    is_open_ended = keyword.endswith("*") or text[-1] >= UNSPACED
    return f"{' ' * (text[0] < UNSPACED)}{text}{' ' * (not is_open_ended)}".encode()
