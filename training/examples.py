"""Training examples for the networks. A label is a bit set of the answers that count as correct."""

from dataclasses import dataclass

import numpy as np

from pubwatch.citations.parser.tagger import Tag
from pubwatch.inference.layers import Ints
from pubwatch.lists.items.layout import Layout
from pubwatch.lists.items.segmenter import LineRole


def one_of(*answers: int) -> int:
    return sum(1 << answer for answer in set(answers))


ANY_TAG = one_of(*Tag)
ANY_ROLE = one_of(*LineRole)


@dataclass(frozen=True, slots=True)
class ItemExample:
    """A training example for the tagger."""

    ids: Ints
    marks: Ints
    tags: Ints


@dataclass(frozen=True, slots=True)
class PageExample:
    """A training example for the segmenter, with the token indices of each item on the page."""

    ids: Ints
    marks: Ints
    tags: Ints
    line_starts: Ints
    layout: Layout
    roles: Ints
    spans: list[Ints]

    def items(self) -> list[ItemExample]:
        return [ItemExample(self.ids[at], self.marks[at], self.tags[at]) for at in self.spans]


def label_roles(first: int, title: int, last: int) -> list[int]:
    """Return the labels of an item's lines, from its first to its last."""
    if first == title:
        return [one_of(LineRole.TITLE_FIRST)] + [one_of(LineRole.REST)] * (last - title)
    leads = [LineRole.LEAD_FIRST] + [LineRole.LEAD] * (title - first - 1)
    return [one_of(role) for role in (*leads, LineRole.TITLE, *[LineRole.REST] * (last - title))]


def token_indices(line_starts: Ints, lines: list[int]) -> Ints:
    return np.concatenate([np.arange(line_starts[line], line_starts[line + 1]) for line in lines])
