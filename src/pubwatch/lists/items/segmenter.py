"""The network that finds a page's items. It encodes the tokens, and then each line in the context of the others."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pubwatch import inference
from pubwatch.citations.parser.tokens import Tokens, unpack
from pubwatch.inference.layers import Floats, Ints, convolve, embed, group_means, linear, log_softmax, pool_lines, relu
from pubwatch.lists.items.layout import Layout

TOKEN_DILATIONS = (1, 2, 4)
#: Tokens are encoded this many at a time, so that their vectors stay in the processor's cache.
BATCH_TOKENS = 1024
LINE_DILATIONS = (1, 1, 2, 4)
#: After these line layers, each line is mixed with the lines of the same markup, with its section and with its heading.
CONTEXT_LAYERS = (0, 2)
#: The most lines between a citation's title and its other parts. It allows for one author on each line.
MAX_LINES_FROM_TITLE = 100
IMPOSSIBLE = -100


class LineRole(IntEnum):
    """A line's role. The lines of an item match (TITLE_FIRST | LEAD_FIRST LEAD* TITLE) (REST | ASIDE)*."""

    OUTSIDE = 0
    LEAD_FIRST = 1
    LEAD = 2
    TITLE_FIRST = 3
    TITLE = 4
    REST = 5
    ASIDE = 6  # part of the item but not of its citation: an abstract, a BibTeX entry


# The roles as plain integers, for the loops below that visit every line.
OUTSIDE, LEAD_FIRST, LEAD, TITLE_FIRST, TITLE, REST, ASIDE = map(int, LineRole)


class ItemSpan(NamedTuple):
    """The lines of one item."""

    lines: range
    cited: tuple[int, ...]  # the lines that are not asides
    title_line: int
    confidence: float
    is_bare_title: bool = False  # the title line is known to hold the title and nothing else


def segment(tokens: Tokens, layout: Layout) -> tuple[list[ItemSpan], Floats | None]:
    """Return the items and, if there are any, the log-probability of each tag on each token."""
    weights = inference.load("segmenter")
    token_vectors, line_vectors = _encode(weights, tokens.ids, unpack(tokens.marks), tokens.line_starts, layout)
    roles = log_softmax(linear(weights, "roles", line_vectors))
    roles[layout.bibtex, LEAD_FIRST:ASIDE] = IMPOSSIBLE
    found = decode_spans(roles)
    return found, _score_tags(weights, token_vectors, line_vectors, tokens.line_starts) if found else None


def run(weights: inference.Weights, ids: Ints, marks: Ints, line_starts: Ints, layout: Layout) -> tuple[Floats, Floats]:
    """Return the log-probabilities of each line's roles and of each token's tags."""
    x, y = _encode(weights, ids, marks, line_starts, layout)
    return log_softmax(linear(weights, "roles", y)), _score_tags(weights, x, y, line_starts)


def _encode(
    weights: inference.Weights, ids: Ints, marks: Ints, line_starts: Ints, layout: Layout
) -> tuple[Floats, Floats]:
    x = _encode_tokens(weights, ids, marks)
    pooled = pool_lines(x, line_starts)
    y = relu(linear(weights, "pooled", np.concatenate([*pooled, layout.features], axis=1, dtype=np.float32)))
    for number, dilation in enumerate(LINE_DILATIONS):
        y += convolve(weights, f"lines.{number}", y, dilation)
        if number in CONTEXT_LAYERS:
            context = [y, group_means(y, layout.alike), group_means(y, layout.sections), y[layout.above]]
            y += relu(linear(weights, f"surveys.{CONTEXT_LAYERS.index(number)}", np.concatenate(context, axis=1)))
    return x, y


def _encode_tokens(weights: inference.Weights, ids: Ints, marks: Ints) -> Floats:
    """Each batch is read with as many tokens on each side as the layers can see, so batches change nothing."""
    reach, batches = sum(TOKEN_DILATIONS), []
    for start in range(0, len(ids), BATCH_TOKENS):
        rows = slice(max(start - reach, 0), start + BATCH_TOKENS + reach)
        x = embed(weights, ids[rows], marks[rows])
        for number, dilation in enumerate(TOKEN_DILATIONS):
            x += convolve(weights, f"tokens.{number}", x, dilation)
        batches.append(x[start - rows.start :][:BATCH_TOKENS])
    return np.concatenate(batches) if len(batches) > 1 else batches[0]


def _score_tags(weights: inference.Weights, token_vectors: Floats, line_vectors: Floats, line_starts: Ints) -> Floats:
    x = linear(weights, "own", token_vectors)
    x += linear(weights, "context", line_vectors).repeat(line_starts[1:] - line_starts[:-1], axis=0)
    return log_softmax(linear(weights, "tags", relu(x)))


def decode_spans(scores: Floats) -> list[ItemSpan]:
    """Return the items in the likeliest sequence of roles."""
    if not scores.argmax(axis=1).any():
        return []
    roles, confidence = _best_roles(scores), np.exp(scores[:, TITLE_FIRST : TITLE + 1]).sum(axis=1).tolist()
    firsts = [number for number, role in enumerate(roles) if role in (LEAD_FIRST, TITLE_FIRST)]
    found = []
    for first, limit in zip(firsts, [*firsts[1:], len(roles)], strict=False):
        lines = range(first, roles.index(OUTSIDE, first) if OUTSIDE in roles[first:limit] else limit)
        title = first if roles[first] == TITLE_FIRST else roles.index(TITLE, first)
        cited = tuple(n for n in lines if roles[n] != ASIDE and abs(n - title) <= MAX_LINES_FROM_TITLE)
        found.append(ItemSpan(lines, cited, title, confidence[title]))
    return found


def _best_roles(scores: Floats) -> list[int]:
    """Run the Viterbi algorithm over three states: between items, before a title, and after a title."""
    ended, leading, inside = 0.0, -np.inf, -np.inf
    ended_as, leading_as, inside_as = OUTSIDE, LEAD_FIRST, TITLE_FIRST
    backpointers = []
    for outside, lead_first, lead, title_first, title, rest, aside in scores.tolist():
        # The best previous role for each role of this line.
        backpointers.append((ended_as, ended_as, leading_as, ended_as, leading_as, inside_as, inside_as))
        leads = (ended + lead_first, leading + lead)
        insides = (ended + title_first, leading + title, inside + rest, inside + aside)
        leading, inside, ended = max(leads), max(insides), ended + outside
        leading_as, inside_as = LEAD_FIRST + leads.index(leading), TITLE_FIRST + insides.index(inside)
        ended, ended_as = (inside, inside_as) if inside > ended else (ended, OUTSIDE)
    roles = [ended_as]
    for previous in reversed(backpointers[1:]):
        roles.append(previous[roles[-1]])
    return roles[::-1]
