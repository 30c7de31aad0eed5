"""The page group models of table 3 of the paper.

A model says which pages pass their keywords to a page. The page with those keywords added is its "virtual entry page".
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pubwatch.discovery.homepages.graph import NONE, Array, Edges, Graph
from pubwatch.discovery.keywords import Keywords
from pubwatch.errors import InputError

UPWARD = "ou#(1,3)+i#(0,3)+u#(0,3)"
PRESETS = {
    "spm": "",
    "ssm": "ssm",
    "pgm-c1": f"od@5(0,2)+{UPWARD}",
    "pgm-c2": f"od@10(0,2)+{UPWARD}",
    "pgm-c3": f"od@20(0,2)+{UPWARD}",
}
#: "od(0,2)", "od@10(0,2)" or "u#(1,3)".
RULE = re.compile(r"(?:pgm-)?(od(?:@([0-9]{1,6}))?|(?:ou|i|u)#?)\(([0-9]),([0-9])\)")
EVERY_BIT = -1


class Flow(NamedTuple):
    """Each receiver gains those bits of its sender's vector that are in `mask`."""

    receivers: Array
    senders: Array
    mask: int


@dataclass(frozen=True, slots=True)
class Rule:
    """One model: "od", "ou", "i", "u" or "ssm", over the folder levels from `first` to `last`, the paper's s and l."""

    kind: str
    first: int = 0
    last: int = 0
    #: The paper's θ: a page with more links than this into its own subtree takes nothing from them.
    max_links: int | None = None
    #: The paper's #.
    organisation_only: bool = False

    def pairs(self, graph: Graph) -> Iterator[tuple[Array, Array]]:
        """Yield arrays of receiving pages and of the pages that send keywords to them."""
        if self.kind != "u":
            return (self._linked(links, graph.size) for links in graph.links)
        path = (graph.above(graph.folder, level) for level in range(self.first, self.last + 1))
        entries = [graph.entry[folders] for folders in (*path, graph.root[graph.folder])]
        return ((np.flatnonzero(pages != NONE), pages[pages != NONE]) for pages in entries)

    def _linked(self, links: Edges, size: int) -> tuple[Array, Array]:
        if self.kind == "ssm":
            return links.source, links.target
        levels = links.up if self.kind == "ou" else links.down  # a link from above leads down
        chosen = (levels >= self.first) & (levels <= self.last)
        if self.max_links is not None:
            chosen &= np.bincount(links.source[links.down != NONE], minlength=size)[links.source] <= self.max_links
        source, target = links.source[chosen], links.target[chosen]
        return (target, source) if self.kind == "i" else (source, target)


@dataclass(frozen=True, slots=True)
class GroupModel:
    name: str
    rules: tuple[Rule, ...]

    def flows(self, graph: Graph, keywords: Keywords) -> Iterator[Flow]:
        for rule in self.rules:
            mask = keywords.organisation if rule.organisation_only else EVERY_BIT
            yield from (Flow(receivers, senders, mask) for receivers, senders in rule.pairs(graph))

    def propagate(self, graph: Graph, keywords: Keywords) -> Array:
        """Return the vector of each virtual entry page. Keywords travel one step, never through a third page."""
        vectors = graph.vectors.copy()
        for receivers, senders, mask in self.flows(graph, keywords):
            np.bitwise_or.at(vectors, receivers, graph.vectors[senders] & mask)
        return vectors

    def scores(self, graph: Graph, keywords: Keywords) -> Array:
        """Return the number of keyword lists that each virtual entry page has."""
        return np.asarray(np.bitwise_count(self.propagate(graph, keywords)))


def parse_group_model(name: str) -> GroupModel:
    """Parse a preset such as "pgm-c2", or a combination of models such as "od@10(0,2)+u#(0,3)"."""
    name = "".join(name.lower().split())
    parts = PRESETS.get(name, name).split("+") if name != "spm" else []
    return GroupModel(name, tuple(map(_parse_rule, parts)))


def _parse_rule(text: str) -> Rule:
    if text == "ssm":
        return Rule(text)
    found = RULE.fullmatch(text)
    if not found or found[3] > found[4]:
        raise InputError(
            f"{text!r} is no page group model: use one of {', '.join(PRESETS)}, "
            "or join models with their first and last folder level, as in od@10(0,2)+ou#(1,3)+i(0,3)+u#(0,3)."
        )
    kind, max_links = found[1].partition("@")[0].rstrip("#"), int(found[2]) if found[2] else None
    return Rule(kind, int(found[3]), int(found[4]), max_links, "#" in text)
