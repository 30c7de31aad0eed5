"""Pages as sets of terms, one for each of their parts, and the linear models that weigh them."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pubwatch.discovery.homepages.graph import Array
from pubwatch.discovery.keywords import Texts, cues
from pubwatch.inference.weights import Weights, path_of, read

MODEL = "homepages"
#: A page says what it is at its start. The rest would only let long lists drown that out.
OPENING_WORDS, MOST_WORDS = 50, 160
#: The terms of each part are hashed to numbers of so many bits.
TERM_BITS = 18
#: 2⁶⁴ over the golden ratio. The top bits of a product with it depend on all bits of the other factor.
SCATTERING = np.uint64(0x9E3779B97F4A7C15)

#: Terms of one kind, for many pages: whose each is, and its code.
Codes = tuple[Array, ...]


class Part(NamedTuple):
    """The terms of one part of many pages. No page has a term twice."""

    pages: Array
    terms: Array


class Cells(NamedTuple):
    """Of a matrix with a row for each page."""

    rows: Array
    columns: Array
    values: Array


def part_of(*kinds: Codes) -> Part:
    hashed = [
        pages << TERM_BITS | ((codes.astype(np.uint64) + (kind << 40)) * SCATTERING >> 64 - TERM_BITS).view(np.int64)
        for kind, (pages, codes) in enumerate(kinds)
    ]
    keys = np.sort(np.concatenate(hashed))
    keys = keys.compress(np.diff(keys, prepend=-1) != 0)
    return Part(keys >> TERM_BITS, keys & (1 << TERM_BITS) - 1)


def bits_of(vectors: Array, count: int) -> Array:
    """A row of so many zeros and ones for each."""
    return np.asarray(vectors[:, None] >> np.arange(count) & 1)


def lists_in(vectors: Array) -> Codes:
    """Keyword lists as terms. These carry over to languages that training has hardly seen."""
    return bits_of(vectors, int(vectors.max()).bit_length()).nonzero()


def one_each(values: Array) -> Codes:
    return np.arange(len(values)), values


def first_terms(titles: Texts, texts: Texts, vectors: Array, addresses: Part, are_entries: Array) -> list[Part]:
    """What the first stage weighs. `vectors` are the pages' own property keywords."""
    most = texts.opening(MOST_WORDS)
    opening = most.opening(OPENING_WORDS)
    cued = map(lists_in, (cues().vectors(titles), cues().vectors(opening), vectors))
    sizes = map(one_each, (np.frexp(texts.lengths)[1], titles.lengths.clip(max=9), are_entries))
    return [*(part_of(some.words()) for some in (most, opening, titles)), addresses, part_of(*cued, *sizes)]


def cells_of(parts: Sequence[Part]) -> Iterator[Cells]:
    """For each part. Its terms count less the more there are, so that a long part weighs no more than a short one."""
    for place, (pages, terms) in enumerate(parts):
        yield Cells(pages, place << TERM_BITS | terms, (1 / np.sqrt(np.bincount(pages) + 1))[pages])


class Linear:
    def __init__(self, weights: Weights, name: str) -> None:
        columns, values = weights[f"{name}.columns"], weights[f"{name}.weights"]
        self._bias, self._weights = float(values[0]), np.zeros(columns.max() + (1 << TERM_BITS), np.float32)
        self._weights[columns] = values[1:]

    def scores(self, parts: Sequence[Part], pages: int) -> Array:
        """Each page's log-odds of being a homepage."""
        sums = [np.bincount(rows, self._weights.take(at) * values, pages) for rows, at, values in cells_of(parts)]
        return np.asarray(self._bias + np.sum(sums, 0))


def linear(name: str) -> Linear:
    return _linear(path_of(MODEL), name)


@cache
def _linear(path: Path, name: str) -> Linear:
    return Linear(read(path), name)
