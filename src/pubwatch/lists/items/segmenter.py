"""The network that finds a page's items: it reads the tokens, then each line in the light of the others."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pubwatch import inference
from pubwatch.citations.parser.tokens import Tokens, unpack
from pubwatch.inference.layers import Floats, Ints, convolve, embed, group_means, linear, log_softmax, relu
from pubwatch.lists.items.layout import Layout

TOKEN_REACHES = (1, 2, 4)
LINE_REACHES = (1, 1, 2, 4)
#: The line layers after which each line also sees the lines of its markup, its section and its heading.
SURVEYS = (0, 2)
#: No citation reaches more lines than this from its title, even with an author on each.
FARTHEST_LINE = 100
IMPOSSIBLE = -100


class Role(IntEnum):
    """What a line is. An item reads (TITLE_FIRST | LEAD_FIRST LEAD* TITLE) (REST | ASIDE)*."""

    OUTSIDE = 0
    LEAD_FIRST = 1
    LEAD = 2
    TITLE_FIRST = 3
    TITLE = 4
    REST = 5
    ASIDE = 6  # part of the item but not of its citation: an abstract, a BibTeX entry


# Plain integers, which compare several times faster.
OUTSIDE, LEAD_FIRST, LEAD, TITLE_FIRST, TITLE, REST, ASIDE = map(int, Role)


class Span(NamedTuple):
    """The lines of one item."""

    lines: range
    cited: tuple[int, ...]  # those that are no aside
    title_line: int
    confidence: float


def segment(tokens: Tokens, layout: Layout) -> tuple[list[Span], Floats | None]:
    """The items and, if there are any, the log-probability of each tag on each token as seen from the whole page."""
    weights = inference.load("segmenter")
    of_tokens, of_lines = _read(weights, tokens.ids, unpack(tokens.marks), tokens.line_starts, layout)
    roles = log_softmax(linear(weights, "roles", of_lines))
    roles[layout.bibtex, LEAD_FIRST:ASIDE] = IMPOSSIBLE
    found = spans(roles)
    return found, _tags(weights, of_tokens, of_lines, tokens.line_starts) if found else None


def run(
    weights: inference.Weights, ids: Ints, marks: Floats, line_starts: Ints, layout: Layout
) -> tuple[Floats, Floats]:
    """The log-probabilities of each line's roles and of each token's tags."""
    x, y = _read(weights, ids, marks, line_starts, layout)
    return log_softmax(linear(weights, "roles", y)), _tags(weights, x, y, line_starts)


def _read(
    weights: inference.Weights, ids: Ints, marks: Floats, line_starts: Ints, layout: Layout
) -> tuple[Floats, Floats]:
    x = embed(weights, ids, marks)
    for number, reach in enumerate(TOKEN_REACHES):
        x += convolve(weights, f"tokens.{number}", x, reach)
    starts, sizes = line_starts[:-1], (line_starts[1:] - line_starts[:-1]).astype(np.float32)
    pooled = [np.add.reduceat(x, starts) / sizes[:, None], np.maximum.reduceat(x, starts), x[starts]]
    y = relu(linear(weights, "pooled", np.concatenate([*pooled, layout.features], axis=1, dtype=np.float32)))
    for number, reach in enumerate(LINE_REACHES):
        y += convolve(weights, f"lines.{number}", y, reach)
        if number in SURVEYS:
            seen = [y, group_means(y, layout.alike), group_means(y, layout.sections), y[layout.above]]
            y += relu(linear(weights, f"surveys.{SURVEYS.index(number)}", np.concatenate(seen, axis=1)))
    return x, y


def _tags(weights: inference.Weights, of_tokens: Floats, of_lines: Floats, line_starts: Ints) -> Floats:
    x = linear(weights, "own", of_tokens)
    x += linear(weights, "context", of_lines).repeat(line_starts[1:] - line_starts[:-1], axis=0)
    return log_softmax(linear(weights, "tags", relu(x)))


def spans(scores: Floats) -> list[Span]:
    """The items of the likeliest sequence of roles."""
    if not scores.argmax(axis=1).any():
        return []
    roles, sureness = _best_roles(scores), np.exp(scores[:, TITLE_FIRST : TITLE + 1]).sum(axis=1).tolist()
    firsts = [number for number, role in enumerate(roles) if role in (LEAD_FIRST, TITLE_FIRST)]
    found = []
    for first, limit in zip(firsts, [*firsts[1:], len(roles)], strict=False):
        lines = range(first, roles.index(OUTSIDE, first) if OUTSIDE in roles[first:limit] else limit)
        title = first if roles[first] == TITLE_FIRST else roles.index(TITLE, first)
        cited = tuple([n for n in lines if roles[n] != ASIDE and abs(n - title) <= FARTHEST_LINE])
        found.append(Span(lines, cited, title, sureness[title]))
    return found


def _best_roles(scores: Floats) -> list[int]:
    """Viterbi's search. It keeps the best score so far of being between items, before a title, and past one."""
    ended, leading, inside = 0.0, -np.inf, -np.inf
    ended_as, leading_as, inside_as = OUTSIDE, LEAD_FIRST, TITLE_FIRST
    trail = []
    for outside, lead_first, lead, title_first, title, rest, aside in scores.tolist():
        trail.append((ended_as, ended_as, leading_as, ended_as, leading_as, inside_as, inside_as))  # before each role
        leads = (ended + lead_first, leading + lead)
        insides = (ended + title_first, leading + title, inside + rest, inside + aside)
        leading, inside, ended = max(leads), max(insides), ended + outside
        leading_as, inside_as = LEAD_FIRST + leads.index(leading), TITLE_FIRST + insides.index(inside)
        ended, ended_as = (inside, inside_as) if inside > ended else (ended, OUTSIDE)
    roles = [ended_as]
    for previous in reversed(trail[1:]):
        roles.append(previous[roles[-1]])
    return roles[::-1]
