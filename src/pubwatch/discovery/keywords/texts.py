"""Normalise text for matching keywords and terms: lower-case UTF-8 words without punctuation."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

SPACE = ord(" ")
#: A translation table that lower-cases ASCII letters and turns ASCII punctuation into spaces.
ASCII_FOLDING = bytes(byte if chr(byte).isalnum() or byte > 127 else SPACE for byte in range(256)).lower()
#: The same table, except that it keeps the zero bytes that separate texts.
RUN_FOLDING = b"\0" + ASCII_FOLDING[1:]
#: A run of non-ASCII characters. Most pages have few, and only these need the slower Unicode rules.
NON_ASCII_RUN = re.compile(rb"([\x80-\xff][\x80-\xff ]*+)")
COMBINING_ACCENT = b"\xcc"
#: Punctuation and symbols beyond ASCII: no-break spaces, curly quotes, dashes, arrows, CJK stops, emoji.
NON_ASCII_PUNCTUATION = re.compile(
    "[\x80-\xbf\u2000-\u2bff\u3000-\u3004\u3008-\u303f\u30fb\ue000-\uf8ff\U0001f000-\U0001ffff]"
)
#: The first bytes, in UTF-8, of kana and Chinese characters. Each such character takes three bytes.
FIRST_UNSPACED_BYTE, LAST_UNSPACED_BYTE, UNSPACED_BYTES = 0xE3, 0xE9, 3
#: For each word length up to eight, a mask of the bits that the word fills in a 64-bit integer.
LENGTH_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)


def tokenise(text: str) -> list[bytes]:
    """Return the normalised words of a text."""
    return _fold(text).split()


class Texts:
    """The texts of many pages in one buffer, so that their words need no Python objects.

    Japanese and Chinese put no spaces between words, so every two of their characters count as a word.
    """

    def __init__(self, data: bytes) -> None:
        """`data` has the form that `of` builds: b"\\0 ana lima \\0 \\0 home \\0"."""
        self.data, self._bytes = data, np.frombuffer(data, np.uint8)
        #: The offsets of the zero bytes before each text and after the last one.
        self._separators = np.flatnonzero(self._bytes == 0)
        self.size = len(self._separators) - 1

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Texts":
        data = np.frombuffer(b" \0 ".join([b"", *map(_fold, texts), b""]), np.uint8)
        is_letter = data != SPACE
        return cls(data[1:-1].compress(is_letter[1:-1] | is_letter[:-2]).tobytes())

    def each(self) -> list[bytes]:
        """Return the texts, with a space on both sides of every word."""
        return [self.data[start + 1 : end] for start, end in pairwise(self._separators.tolist())]

    def indexes_at(self, offsets: NDArray[Any]) -> NDArray[Any]:
        """Return the index of the text that contains each of these offsets into `data`."""
        return self._separators.searchsorted(offsets) - 1

    def words_before(self, offsets: NDArray[Any]) -> NDArray[Any]:
        """Return how many words of its own text come before each of these offsets into `data`."""
        return np.asarray(
            self._breaks.searchsorted(offsets, "right") - 1 - self._breaks_before[self.indexes_at(offsets)]
        )

    @property
    def lengths(self) -> NDArray[Any]:
        """The number of words in each text."""
        return np.diff(self._breaks_before) - 1

    def opening(self, words: int) -> "Texts":
        """Return the texts cut to their first `words` words."""
        ends = self._breaks[self._breaks_before[:-1] + self.lengths.clip(max=words)]
        ends += self._bytes[ends] != SPACE
        spans = zip(self._separators.tolist(), ends.tolist(), strict=False)
        return Texts(b" ".join([*(self.data[start:end] for start, end in spans), b"\0"]))

    def words(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return each word's text index, and a code made from its length and its first eight bytes."""
        starts = self._breaks + 1
        lengths = np.append(starts[1:] - (self._bytes[self._breaks[1:]] == SPACE), len(self.data)) - starts
        first_bytes = np.ndarray(len(self.data), "<u8", self.data + bytes(8), strides=1)
        codes = first_bytes[starts] & LENGTH_MASKS.take(lengths, mode="clip")
        is_word = codes != 0
        return np.arange(self.size).repeat(self.lengths), (codes + (lengths.astype(np.uint64) << 56))[is_word]

    @cached_property
    def _breaks(self) -> NDArray[Any]:
        """The offset of the byte before each word or separator: a space, or the end of an unspaced word."""
        spaces = np.flatnonzero(self._bytes == SPACE)
        unspaced = np.flatnonzero(self._bytes[1:] >= FIRST_UNSPACED_BYTE)
        unspaced = unspaced[self._bytes[unspaced + 1] <= LAST_UNSPACED_BYTE]
        following = spaces.searchsorted(unspaced, "right")
        characters = (unspaced - spaces[following - 1]) // UNSPACED_BYTES
        starts_word = (characters > 0) & (characters % 2 == 0)
        return np.insert(spaces, following[starts_word], unspaced[starts_word])

    @cached_property
    def _breaks_before(self) -> NDArray[Any]:
        """The number of breaks before each separator."""
        return self._breaks.searchsorted(self._separators)


def _fold(text: str) -> bytes:
    data = text.encode(errors="replace").translate(ASCII_FOLDING)
    if text.isascii():
        return data
    if COMBINING_ACCENT in data:
        return _fold_unicode(data)
    pieces = NON_ASCII_RUN.split(data)
    pieces[1::2] = _fold_unicode(b"\0".join(pieces[1::2])).split(b"\0")[: len(pieces) // 2]
    return b"".join(pieces)


def _fold_unicode(data: bytes) -> bytes:
    return normalize("NFKC", NON_ASCII_PUNCTUATION.sub(" ", data.decode())).lower().encode().translate(RUN_FOLDING)
