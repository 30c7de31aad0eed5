"""Hash each part of a page to a set of terms, and score the terms with linear models."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pubwatch.discovery.homepages.graph import Array
from pubwatch.discovery.keywords import Texts, cue_keywords
from pubwatch.inference.weights import Weights, model_path, read

MODEL = "homepages"
#: Only the start of a page is used. It says what the page is, and long lists further down would outweigh it.
OPENING_WORDS, MAX_WORDS = 50, 160
#: The terms of each part are hashed to this many bits.
TERM_BITS = 18
#: Fibonacci hashing: 2⁶⁴ over the golden ratio. The top bits of a product depend on all bits of the other factor.
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

#: Terms of one kind for many pages: an array of page indexes and an array of term codes.
Codes = tuple[Array, ...]


class Part(NamedTuple):
    """The terms of one part of many pages. No page has a term twice."""

    pages: Array
    terms: Array


class Cells(NamedTuple):
    """The non-zero cells of a sparse matrix with a row for each page."""

    rows: Array
    columns: Array
    values: Array


def hash_terms(*kinds: Codes) -> Part:
    hashed = [
        pages << TERM_BITS
        | ((codes.astype(np.uint64) + (kind << 40)) * HASH_MULTIPLIER >> 64 - TERM_BITS).view(np.int64)
        for kind, (pages, codes) in enumerate(kinds)
    ]
    keys = np.sort(np.concatenate(hashed))
    keys = keys.compress(np.diff(keys, prepend=-1) != 0)
    return Part(keys >> TERM_BITS, keys & (1 << TERM_BITS) - 1)


def unpack_bits(vectors: Array, count: int) -> Array:
    """Return a row with the lowest `count` bits of each vector."""
    return np.asarray(vectors[:, None] >> np.arange(count) & 1)


def keyword_list_terms(vectors: Array) -> Codes:
    """Return the matched keyword lists as terms. These generalise to languages with little training data."""
    return unpack_bits(vectors, int(vectors.max()).bit_length()).nonzero()


def single_terms(values: Array) -> Codes:
    return np.arange(len(values)), values


def first_terms(titles: Texts, texts: Texts, vectors: Array, addresses: Part, are_entries: Array) -> list[Part]:
    """Return the terms for the first stage. `vectors` are the pages' own property keywords."""
    start = texts.opening(MAX_WORDS)
    opening = start.opening(OPENING_WORDS)
    cue_terms = map(keyword_list_terms, (cue_keywords().vectors(titles), cue_keywords().vectors(opening), vectors))
    sizes = map(single_terms, (np.frexp(texts.lengths)[1], titles.lengths.clip(max=9), are_entries))
    return [*(hash_terms(part.words()) for part in (start, opening, titles)), addresses, hash_terms(*cue_terms, *sizes)]


def weighted_cells(parts: Sequence[Part]) -> Iterator[Cells]:
    """Yield each part's cells, normalised by length so that a long part weighs no more than a short one."""
    for index, (pages, terms) in enumerate(parts):
        yield Cells(pages, index << TERM_BITS | terms, (1 / np.sqrt(np.bincount(pages) + 1))[pages])


class Linear:
    def __init__(self, weights: Weights, name: str) -> None:
        columns, values = weights[f"{name}.columns"], weights[f"{name}.weights"]
        self._bias, self._weights = float(values[0]), np.zeros(columns.max() + (1 << TERM_BITS), np.float32)
        self._weights[columns] = values[1:]

    def scores(self, parts: Sequence[Part], pages: int) -> Array:
        """Return each page's log-odds of being a homepage."""
        sums = [
            np.bincount(rows, self._weights.take(columns) * values, pages)
            for rows, columns, values in weighted_cells(parts)
        ]
        return np.asarray(self._bias + np.sum(sums, 0))


def load_linear(name: str) -> Linear:
    return _load_linear(model_path(MODEL), name)


@cache
def _load_linear(path: Path, name: str) -> Linear:
    return Linear(read(path), name)
