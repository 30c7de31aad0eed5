"""The network that says which field each token of an item belongs to."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from pubwatch import models
from pubwatch.citations.tokens import Tokens, unpack
from pubwatch.models.layers import Floats, Ints, bilstm, convolve, embed, linear, log_softmax

#: Items are tagged in batches of about this many tokens, which bounds memory on long lists.
BATCH_TOKENS = 8192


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
    PROSE = 15  # text outside any item, which only the segmenter meets


def tag(tokens: Tokens, items: Sequence[Ints]) -> list[Floats]:
    """For each item, given as the indices of its tokens, the log-probability of each tag on each token."""
    weights, tagged = models.load("tagger"), []
    batch_of = np.cumsum([len(item) for item in items], dtype=int) // BATCH_TOKENS
    for number in np.unique(batch_of):
        batch = [items[index] for index in np.flatnonzero(batch_of == number).tolist()]
        at, starts = np.concatenate(batch), np.cumsum([0, *map(len, batch[:-1])])
        tagged += np.split(run(weights, tokens.ids[at], unpack(tokens.marks[at]), starts), starts[1:])
    return tagged


def run(weights: models.Weights, ids: Ints, marks: Floats, starts: Ints) -> Floats:
    x = embed(weights, ids, marks)
    x += convolve(weights, "near", x, starts=starts)
    x = convolve(weights, "far", bilstm(weights, x, starts), starts=starts)
    return log_softmax(linear(weights, "tags", x))
