"""The network that labels each token of an item with its field."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np

from pubwatch import inference
from pubwatch.citations.parser.tokens import Tokens, unpack
from pubwatch.inference.layers import Floats, Ints, bilstm, convolve, embed, linear, log_softmax

#: Items are tagged in batches of about this many tokens, which bounds memory on long lists.
BATCH_TOKENS = 8192
#: The weight of the segmenter's tags in the result. It is less precise than the tagger, but sees the whole page.
SEGMENTER_WEIGHT = 0.3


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


def tag(tokens: Tokens, items: Sequence[Sequence[int]], prior: Floats | None = None) -> Iterator[Floats]:
    """Yield the tag probabilities of each item's tokens. An item is given as its line numbers.

    `prior` holds the log-probabilities that the segmenter gave to all the tokens.
    """
    weights, line_starts = inference.load("tagger"), tokens.line_starts.tolist()
    at: list[int] = []
    starts: list[int] = []
    for number, lines in enumerate(items, 1):
        starts.append(len(at))
        for line in lines:
            at += range(line_starts[line], line_starts[line + 1])
        if len(at) >= BATCH_TOKENS or number == len(items):
            rows = np.array(at)
            scores = run(weights, tokens.ids[rows], unpack(tokens.marks[rows]), np.array(starts))
            probabilities = np.exp(scores if prior is None else _mix_with_prior(scores, prior[rows]))
            yield from (probabilities[start:stop] for start, stop in zip(starts, [*starts[1:], None], strict=True))
            at, starts = [], []


def _mix_with_prior(scores: Floats, prior: Floats) -> Floats:
    prior_probabilities = np.exp(prior)
    # Spread the probability of PROSE evenly: doubt that this is an item is no evidence for any one field.
    prior_probabilities[:, : Tag.PROSE] += prior_probabilities[:, Tag.PROSE :] / Tag.PROSE
    return log_softmax((1 - SEGMENTER_WEIGHT) * scores + SEGMENTER_WEIGHT * np.log(prior_probabilities))


def run(weights: inference.Weights, ids: Ints, marks: Floats, starts: Ints) -> Floats:
    x = embed(weights, ids, marks)
    x += convolve(weights, "near", x, starts=starts)
    x = convolve(weights, "far", bilstm(weights, x, starts), starts=starts)
    return log_softmax(linear(weights, "tags", x))
