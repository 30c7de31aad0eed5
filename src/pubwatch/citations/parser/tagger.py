"""The network that says which field each token of an item belongs to."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np

from pubwatch import inference
from pubwatch.citations.parser.tokens import Tokens, unpack
from pubwatch.inference.layers import Floats, Ints, bilstm, convolve, embed, linear, log_softmax

#: Items are tagged in batches of about this many tokens, which bounds memory on long lists.
BATCH_TOKENS = 8192
#: The segmenter's share in each token's tag. It reads less closely than the tagger, but it sees the whole page.
PAGE_VIEW = 0.3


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


def tag(tokens: Tokens, items: Sequence[Sequence[int]], prior: Floats | None = None) -> Iterator[Floats]:
    """For each item, given as the numbers of its lines, the probability of each tag on each token.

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
            chances = np.exp(scores if prior is None else _mixed(scores, prior[rows]))
            yield from (chances[start:stop] for start, stop in zip(starts, [*starts[1:], None], strict=True))
            at, starts = [], []


def _mixed(scores: Floats, prior: Floats) -> Floats:
    seen = np.exp(prior)
    seen[:, : Tag.PROSE] += seen[:, Tag.PROSE :] / Tag.PROSE  # a doubt that it is an item says nothing of its fields
    return log_softmax((1 - PAGE_VIEW) * scores + PAGE_VIEW * np.log(seen))


def run(weights: inference.Weights, ids: Ints, marks: Floats, starts: Ints) -> Floats:
    x = embed(weights, ids, marks)
    x += convolve(weights, "near", x, starts=starts)
    x = convolve(weights, "far", bilstm(weights, x, starts), starts=starts)
    return log_softmax(linear(weights, "tags", x))
