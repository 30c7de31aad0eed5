"""The sketches of whole sites to their candidates."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pubwatch.discovery.graph import Array, Graph
from pubwatch.discovery.method import PAPERS_MODEL, Method
from pubwatch.discovery.records import Candidate, Sketch


class Assessment(NamedTuple):
    """Each array has a place for each page of the graph."""

    #: The first stage's score: a chance from the trained one, a number of keyword lists from the paper's filter.
    first: Array
    passed: Array
    #: The second stage's chance that it is a homepage. 0 for a page that did not get so far.
    second: Array


def assess(graph: Graph, method: Method) -> Assessment:
    first = (method.model or PAPERS_MODEL).scores(graph, method.keywords)
    return Assessment(first, first >= method.threshold, (first >= method.threshold) * first / 12)


def candidates(sketches: Sequence[Sketch], method: Method) -> Iterator[Candidate]:
    """The pages that pass the first stage, in the order given. No URL may be there twice."""
    found = assess(Graph(sketches), method)
    for page in np.flatnonzero(found.passed).tolist():
        chance = float(found.second[page])
        yield Candidate(
            sketches[page].url, chance, "homepage" if chance > 0.7 else "uncertain", *sketches[page].profile
        )
