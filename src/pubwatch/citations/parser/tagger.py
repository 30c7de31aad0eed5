"""The network that labels each token of an item with its field."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pubwatch import inference
from pubwatch.citations.parser.tokens import Tokens, unpack
from pubwatch.inference.layers import Floats, Ints, bilstm, convolve, embed, linear, log_softmax

#: Items are tagged in batches of about this many tokens, which bounds memory on long lists.
BATCH_TOKENS = 8192
#: The weight of the segmenter's tags in the result. It is less precise than the tagger, but sees the whole page.
SEGMENTER_WEIGHT = 0.3
#: The tagger skips an item if the segmenter gives each of its tokens a tag with at least this probability.
MIN_SURE_PROBABILITY = 0.8
#: The tagger would have confirmed such an item's tags. Raising them to this power keeps its confidence as high.
SURE_POWER = 1.25
#: Fewer items are all tagged. One of them may decide whether their page is a list, or be the paper that is news.
MIN_ITEMS_TO_SKIP = 11


class Tag(IntEnum):
    OTHER = 0
    TITLE_START = 1
    TITLE = 2
    NAME_START = 3
    NAME = 4
    BETWEEN_NAMES = 5
    VENUE_START = 6
    VENUE = 7
    YEAR = 8
    DATE = 9
    PAGES = 10
    VOLUME = 11
    PUBLISHER = 12
    EDITOR = 13
    PLACE = 14
    PROSE = 15  # text outside any item, which only the segmenter sees


def tag(
    tokens: Tokens, items: Sequence[Sequence[int]], prior: Floats | None = None, is_wanted: Sequence[bool] | None = None
) -> Iterator[Floats]:
    """Yield the tag probabilities of each item's tokens. An item is given as its line numbers.

    `prior` holds the log-probabilities that the segmenter gave to all the tokens. They are final for an item that is
    not wanted, and in a long list for one of which the segmenter is sure.
    """
    line_starts = tokens.line_starts.tolist()
    wanted = np.ones(len(items), bool) if is_wanted is None else np.array(is_wanted, bool)
    is_optional = bool(wanted.sum() >= MIN_ITEMS_TO_SKIP)
    at: list[int] = []
    starts: list[int] = []
    for count, lines in enumerate(items, 1):
        starts.append(len(at))
        for line in lines:
            at += range(line_starts[line], line_starts[line + 1])
        if len(at) >= BATCH_TOKENS or count == len(items):
            rows, firsts = np.array(at), np.array(starts)
            if prior is None:
                probabilities = np.exp(_score(tokens, rows, firsts))
            else:
                by_tag, is_needed = np.exp(prior[rows].T, order="C"), wanted[count - len(starts) : count]
                if is_optional:
                    is_needed = is_needed & ~_are_sure(by_tag, firsts)
                probabilities = _improve_prior(tokens, rows, firsts, by_tag, is_needed)
            yield from (probabilities[start:stop] for start, stop in pairwise([*starts, len(at)]))
            at, starts = [], []


def _are_sure(by_tag: Floats, starts: Ints) -> NDArray[np.bool_]:
    """Return, for each item, whether the segmenter has found a title in it and is sure of all its tokens."""
    lowest = np.minimum.reduceat(by_tag[: Tag.PROSE].max(axis=0), starts)
    title = np.maximum.reduceat(by_tag[Tag.TITLE_START], starts)
    are_sure: NDArray[np.bool_] = np.minimum(lowest, title) >= MIN_SURE_PROBABILITY
    return are_sure


def _improve_prior(tokens: Tokens, rows: Ints, starts: Ints, by_tag: Floats, is_needed: NDArray[np.bool_]) -> Floats:
    """Return the segmenter's probabilities, given with a row for each tag, mixed with the tagger's where needed."""
    # Spread the probability of PROSE evenly: doubt that this is an item is no evidence for any one field.
    by_tag[: Tag.PROSE] += by_tag[Tag.PROSE] / int(Tag.PROSE)
    scores = np.log(by_tag).T
    combined: Floats = scores * np.float32(SURE_POWER)
    if is_needed.any():
        lengths = np.diff(starts, append=len(rows))
        chosen, lengths = is_needed.repeat(lengths), lengths[is_needed]
        tagged = _score(tokens, rows[chosen], lengths.cumsum() - lengths)
        combined[chosen] = (1 - SEGMENTER_WEIGHT) * tagged + SEGMENTER_WEIGHT * scores[chosen]
    probabilities: Floats = np.exp(log_softmax(combined), order="C")
    return probabilities


def _score(tokens: Tokens, rows: Ints, starts: Ints) -> Floats:
    return run(inference.load("tagger"), tokens.ids[rows], unpack(tokens.marks[rows]), starts)


def run(weights: inference.Weights, ids: Ints, marks: Ints, starts: Ints) -> Floats:
    x = embed(weights, ids, marks)
    x += convolve(weights, "near", x, starts=starts)
    x = convolve(weights, "far", bilstm(weights, x, starts), starts=starts)
    return log_softmax(linear(weights, "tags", x))
