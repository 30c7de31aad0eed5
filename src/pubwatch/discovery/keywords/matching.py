"""Keyword lists to one automaton, and a text to its vector: a bit for each list."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import itemgetter, or_
from unicodedata import normalize

from ahocorasick_rs import BytesAhoCorasick, Implementation

from pubwatch.words import UNSPACED

#: A vector is one signed 64-bit integer.
MAX_LISTS = 63
#: Lower case for the letters of ASCII, and a space for its marks.
FOLDED_ASCII = bytes(byte if chr(byte).isalnum() or byte > 127 else ord(" ") for byte in range(256)).lower()
#: In UTF-8, a run of other characters. Most pages have few, and only those need Unicode's slower rules.
WIDE_RUN = re.compile(rb"[\x80-\xff][\x80-\xff ]*+")
COMBINING_ACCENT = b"\xcc"
#: Punctuation and symbols beyond ASCII: no-break spaces, curly quotes, dashes, arrows, CJK stops, emoji.
WIDE_MARK = re.compile("[\x80-\xbf\u2000-\u2bff\u3000-\u3004\u3008-\u303f\u30fb\ue000-\uf8ff\U0001f000-\U0001ffff]")


@dataclass(frozen=True, slots=True)
class KeywordList:
    name: str
    #: Whether the property is one that the members of an organisation share.
    is_organisation: bool
    #: Words or phrases. "profess*" stands for all words that start so. Those in CJK scripts match inside words too.
    words: tuple[str, ...]


def normalised(text: str) -> list[bytes]:
    """The words of a text, in lower case and UTF-8."""
    data = text.encode(errors="replace").translate(FOLDED_ASCII)
    if text.isascii():
        return data.split()
    return (_folded(data) if COMBINING_ACCENT in data else WIDE_RUN.sub(lambda run: _folded(run[0]), data)).split()


def _folded(data: bytes) -> bytes:
    return normalize("NFKC", WIDE_MARK.sub(" ", data.decode())).lower().encode().translate(FOLDED_ASCII)


class Keywords:
    """Bit `n` of a vector stands for `lists[n]`. Texts are given as `normalised` makes them."""

    def __init__(self, lists: Iterable[KeywordList]) -> None:
        self.lists = tuple(lists)
        #: The bits of the organisation-related lists.
        self.organisation = sum(each.is_organisation << bit for bit, each in enumerate(self.lists))
        places: defaultdict[str, set[int]] = defaultdict(set)
        for place, each in enumerate(self.lists):
            for word in each.words:
                places[word].add(place)
        self._words, self._places = list(places), list(places.values())
        self._bits = [sum(1 << place for place in some) for some in self._places]
        self._automaton = BytesAhoCorasick(map(_pattern, places), implementation=Implementation.DFA)

    def __reduce__(self) -> tuple[type["Keywords"], tuple[tuple[KeywordList, ...]]]:
        return Keywords, (self.lists,)  # an automaton cannot be sent to another process

    def vector(self, text: list[bytes]) -> int:
        return reduce(or_, map(self._bits.__getitem__, self._matches(text)), 0)

    def names(self, vector: int) -> tuple[str, ...]:
        return tuple([each.name for bit, each in enumerate(self.lists) if vector >> bit & 1])

    def found(self, text: list[bytes]) -> set[str]:
        """The keywords in a text, as their lists spell them."""
        return {self._words[index] for index in self._matches(text)}

    def counts(self, text: list[bytes]) -> list[int]:
        """How many different keywords of each list a text has."""
        counts = [0] * len(self.lists)
        for index in self._matches(text):
            for place in self._places[index]:
                counts[place] += 1
        return counts

    def _matches(self, text: list[bytes]) -> set[int]:
        found = self._automaton.find_matches_as_indexes(b" %b " % b" ".join(text), overlapping=True)
        return set(map(itemgetter(0), found))


def _pattern(keyword: str) -> bytes:
    """Words are set apart by single spaces, so a space in the pattern is a word's edge."""
    text = b" ".join(normalised(keyword)).decode()
    is_open_ended = keyword.endswith("*") or text[-1] >= UNSPACED
    return f"{' ' * (text[0] < UNSPACED)}{text}{' ' * (not is_open_ended)}".encode()
