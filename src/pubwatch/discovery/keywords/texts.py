"""Text as keywords and terms are looked for in it: words in lower case and UTF-8, without punctuation."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

SPACE = ord(" ")
#: Lower case for the letters of ASCII, and a space for its marks.
FOLDED_ASCII = bytes(byte if chr(byte).isalnum() or byte > 127 else SPACE for byte in range(256)).lower()
#: The same, but it keeps the zeros that set texts apart.
FOLDED_RUNS = b"\0" + FOLDED_ASCII[1:]
#: In UTF-8, a run of other characters. Most pages have few, and only those need Unicode's slower rules.
WIDE_RUN = re.compile(rb"([\x80-\xff][\x80-\xff ]*+)")
COMBINING_ACCENT = b"\xcc"
#: Punctuation and symbols beyond ASCII: no-break spaces, curly quotes, dashes, arrows, CJK stops, emoji.
WIDE_MARK = re.compile("[\x80-\xbf\u2000-\u2bff\u3000-\u3004\u3008-\u303f\u30fb\ue000-\uf8ff\U0001f000-\U0001ffff]")
#: For each length of a word up to eight, the bits that it fills of a 64-bit number.
FILLED = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)


def normalised(text: str) -> list[bytes]:
    """The words of a text."""
    return _folded(text).split()


class Texts:
    """One text for each of many pages, end to end, so that their words need no Python objects."""

    def __init__(self, data: bytes) -> None:
        """As `of` makes it: b"\\0 ana lima \\0 \\0 home \\0"."""
        self.data, self._bytes = data, np.frombuffer(data, np.uint8)
        #: Where the zero before each text is, and the one after the last.
        self._edges = np.flatnonzero(self._bytes == 0)
        self.size = len(self._edges) - 1

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Texts":
        data = np.frombuffer(b" \0 ".join([b"", *map(_folded, texts), b""]), np.uint8)
        is_letter = data != SPACE
        return cls(data[1:-1].compress(is_letter[1:-1] | is_letter[:-2]).tobytes())

    def each(self) -> list[bytes]:
        """Each text, with a space on both sides of every word."""
        return [self.data[start + 1 : end] for start, end in pairwise(self._edges.tolist())]

    def owners(self, places: NDArray[Any]) -> NDArray[Any]:
        """Whose texts these places of `data` lie in."""
        return self._edges.searchsorted(places) - 1

    @property
    def lengths(self) -> NDArray[Any]:
        """In words."""
        return np.diff(self._firsts) - 1

    def opening(self, words: int) -> "Texts":
        ends = self._spaces[self._firsts[:-1] + self.lengths.clip(max=words)] + 1
        spans = zip(self._edges.tolist(), ends.tolist(), strict=False)
        return Texts(b"".join([self.data[start:end] for start, end in spans]) + b"\0")

    def words(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each word, its text's number and a code for its length and its first eight bytes."""
        starts, lengths = self._spaces + 1, np.diff(self._spaces, append=len(self.data)) - 1
        eights = np.ndarray(len(self.data), "<u8", self.data + bytes(8), strides=1)
        codes = eights[starts] & FILLED.take(lengths, mode="clip")
        is_word = codes != 0
        return np.arange(self.size).repeat(self.lengths), (codes + (lengths.astype(np.uint64) << 56))[is_word]

    @cached_property
    def _spaces(self) -> NDArray[Any]:
        return np.flatnonzero(self._bytes == SPACE)

    @cached_property
    def _firsts(self) -> NDArray[Any]:
        """For each edge, how many spaces lie before it."""
        return self._spaces.searchsorted(self._edges)


def _folded(text: str) -> bytes:
    data = text.encode(errors="replace").translate(FOLDED_ASCII)
    if text.isascii():
        return data
    if COMBINING_ACCENT in data:
        return _folded_wide(data)
    pieces = WIDE_RUN.split(data)
    pieces[1::2] = _folded_wide(b"\0".join(pieces[1::2])).split(b"\0")[: len(pieces) // 2]
    return b"".join(pieces)


def _folded_wide(data: bytes) -> bytes:
    return normalize("NFKC", WIDE_MARK.sub(" ", data.decode())).lower().encode().translate(FOLDED_RUNS)
