"""The network that finds a page's items: it reads the tokens, then each line in the light of the others."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pubwatch import models
from pubwatch.citations.tokens import Tokens, unpack
from pubwatch.lists.layout import Layout
from pubwatch.models.layers import Floats, Ints, convolve, embed, group_means, linear, log_softmax, relu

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


_LEADS = (Role.LEAD_FIRST.value, Role.LEAD.value)
_INSIDE = tuple(range(Role.TITLE_FIRST, len(Role)))


class Span(NamedTuple):
    """The lines of one item."""

    lines: range
    cited: tuple[int, ...]  # those that are no aside
    title_line: int
    confidence: float


def segment(tokens: Tokens, layout: Layout) -> tuple[list[Span], Floats]:
    """The items, and the log-probability of each tag on each token as seen from the whole page."""
    roles, tags = run(models.load("segmenter"), tokens.ids, unpack(tokens.marks), tokens.line_starts, layout)
    roles[layout.bibtex, Role.LEAD_FIRST : Role.ASIDE] = IMPOSSIBLE
    return spans(roles), tags


def run(weights: models.Weights, ids: Ints, marks: Floats, line_starts: Ints, layout: Layout) -> tuple[Floats, Floats]:
    x = embed(weights, ids, marks)
    for number, reach in enumerate(TOKEN_REACHES):
        x += convolve(weights, f"tokens.{number}", x, reach)
    starts, sizes = line_starts[:-1], np.diff(line_starts)
    pooled = [np.add.reduceat(x, starts) / sizes[:, None], np.maximum.reduceat(x, starts), x[starts]]
    y = relu(linear(weights, "pooled", np.hstack([*pooled, layout.features], dtype=np.float32)))
    for number, reach in enumerate(LINE_REACHES):
        y += convolve(weights, f"lines.{number}", y, reach)
        if number in SURVEYS:
            seen = [y, group_means(y, layout.alike), group_means(y, layout.sections), y[layout.above]]
            y += relu(linear(weights, f"surveys.{SURVEYS.index(number)}", np.hstack(seen)))
    x = relu(linear(weights, "own", x) + np.repeat(linear(weights, "context", y), sizes, axis=0))
    return log_softmax(linear(weights, "roles", y)), log_softmax(linear(weights, "tags", x))


def spans(scores: Floats) -> list[Span]:
    """The items of the likeliest sequence of roles."""
    roles = _best_roles(scores)
    firsts = [number for number, role in enumerate(roles) if role in (Role.LEAD_FIRST, Role.TITLE_FIRST)]
    found = []
    for first, limit in zip(firsts, [*firsts[1:], len(roles)], strict=False):
        lines = range(first, next((n for n in range(first, limit) if roles[n] == Role.OUTSIDE), limit))
        title = next(n for n in lines if roles[n] in (Role.TITLE_FIRST, Role.TITLE))
        cited = tuple(n for n in lines if roles[n] != Role.ASIDE and abs(n - title) <= FARTHEST_LINE)
        found.append(Span(lines, cited, title, float(np.exp(scores[title, [Role.TITLE_FIRST, Role.TITLE]]).sum())))
    return found


def _best_roles(scores: Floats) -> list[int]:
    best = [0.0] + [-np.inf] * (len(Role) - 1)
    trail = []
    for row in scores.tolist():
        inside, lead = max(_INSIDE, key=best.__getitem__), max(_LEADS, key=best.__getitem__)
        ended = inside if best[inside] > best[0] else 0
        trail.append(previous := (ended, ended, lead, ended, lead, inside, inside))  # the best to come before each role
        best = [best[role] + score for role, score in zip(previous, row, strict=True)]
    roles = [max((0, *_INSIDE), key=best.__getitem__)]
    for previous in reversed(trail[1:]):
        roles.append(previous[roles[-1]])
    return roles[::-1]
