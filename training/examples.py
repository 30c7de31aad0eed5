"""A page as the networks learn from it. A label is a set of bits: the answers that count as right."""

from dataclasses import dataclass

import numpy as np

from pubwatch.citations.parser.tagger import Tag
from pubwatch.inference.layers import Ints
from pubwatch.lists.items.layout import Layout
from pubwatch.lists.items.segmenter import Role


def one_of(*answers: int) -> int:
    return sum(1 << answer for answer in set(answers))


ANY_TAG = one_of(*Tag)
ANY_ROLE = one_of(*Role)


@dataclass(frozen=True, slots=True)
class Item:
    """What the tagger learns from."""

    ids: Ints
    marks: Ints
    tags: Ints


@dataclass(frozen=True, slots=True)
class Example:
    """What the segmenter learns from, and the token indices of each item on the page."""

    ids: Ints
    marks: Ints
    tags: Ints
    line_starts: Ints
    layout: Layout
    roles: Ints
    spans: list[Ints]

    def items(self) -> list[Item]:
        return [Item(self.ids[at], self.marks[at], self.tags[at]) for at in self.spans]


def roles_of(first: int, title: int, last: int) -> list[int]:
    """The labels of an item's lines, from its first to its last."""
    if first == title:
        return [one_of(Role.TITLE_FIRST)] + [one_of(Role.REST)] * (last - title)
    leads = [Role.LEAD_FIRST] + [Role.LEAD] * (title - first - 1)
    return [one_of(role) for role in (*leads, Role.TITLE, *[Role.REST] * (last - title))]


def tokens_of(line_starts: Ints, lines: list[int]) -> Ints:
    return np.concatenate([np.arange(line_starts[line], line_starts[line + 1]) for line in lines])
