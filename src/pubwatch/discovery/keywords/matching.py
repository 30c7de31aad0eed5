"""Match keyword lists against texts. A text's vector has one bit for each list that matches."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from pubwatch.discovery.keywords.texts import Texts, tokenise
from pubwatch.text.words import UNSPACED

#: A vector is one signed 64-bit integer.
MAX_LISTS = 63


@dataclass(frozen=True, slots=True)
class KeywordList:
    name: str
    #: Whether the property is one that the members of an organisation share.
    is_organisation: bool
    #: Words or phrases. "profess*" matches any word with that prefix. CJK keywords also match inside words.
    words: tuple[str, ...]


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
        indexes, keywords = self._find_matches(texts)
        vectors = np.zeros(texts.size, np.int64)
        np.bitwise_or.at(vectors, indexes, self._bits[keywords])
        return vectors

    def names(self, vector: int) -> tuple[str, ...]:
        return tuple([each.name for bit, each in enumerate(self.lists) if vector >> bit & 1])

    def find(self, text: str) -> set[str]:
        """Return the keywords that occur in a text, spelled as in their lists."""
        return {self._words[keyword] for keyword in self._find_matches(Texts.of([text]))[1].tolist()}

    def counts(self, texts: Texts) -> NDArray[Any]:
        """Return how many different keywords of each list occur in each text."""
        indexes, keywords = self._find_matches(texts)
        indexes, keywords = np.divmod(np.unique(indexes * len(self._words) + keywords), len(self._words))
        matches, lists = np.nonzero(self._bits[keywords, None] >> np.arange(len(self.lists)) & 1)
        counts = np.zeros((texts.size, len(self.lists)), np.int64)
        np.add.at(counts, (indexes[matches], lists), 1)
        return counts

    def _find_matches(self, texts: Texts) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the index of the text and the index of the keyword for each match."""
        found = self._automaton.find_matches_as_indexes(texts.data, overlapping=True)
        keywords, starts, _ = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 3).T
        return texts.indexes_at(starts), keywords


def _pattern(keyword: str) -> bytes:
    """Return the bytes to search for. Words are separated by single spaces, so a space marks a word boundary."""
    text = b" ".join(tokenise(keyword)).decode()
    is_open_ended = keyword.endswith("*") or text[-1] >= UNSPACED
    return f"{' ' * (text[0] < UNSPACED)}{text}{' ' * (not is_open_ended)}".encode()
