"""The sketches of whole sites to their candidates: a rough filter with high recall, then an accurate classifier."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pubwatch import inference
from pubwatch.discovery.homepages.evidence import evidence_for
from pubwatch.discovery.homepages.graph import Array, Graph
from pubwatch.discovery.homepages.method import PAPERS_MODEL, Method
from pubwatch.discovery.homepages.neighbours import group_signs, neighbour_signs, own_signs
from pubwatch.discovery.homepages.records import Candidate, Sketch, Standing
from pubwatch.discovery.homepages.terms import MODEL
from pubwatch.discovery.homepages.thresholds import HOMEPAGE, PASSING, UNCERTAIN
from pubwatch.inference.forest import boosted


class Assessment(NamedTuple):
    """Each array has a place for each page of the graph."""

    #: The first stage's score: a chance from the trained one, a number of keyword lists from the paper's filter.
    first: Array
    passed: Array
    #: The second stage's chance that it is a homepage. 0 for a page that did not get so far.
    second: Array


def assess(graph: Graph, method: Method) -> Assessment:
    if method.model:
        first = method.model.scores(graph, method.keywords)
        passed = first >= method.threshold
    else:
        odds = first_odds(graph, inference.load(MODEL)["group"])
        first, passed = _chance(odds), odds >= PASSING
    second = np.zeros(graph.size)
    if len(pages := np.flatnonzero(passed & np.array([bool(sketch.signs) for sketch in graph.sketches], bool))):
        signs = np.hstack([own_signs(graph, pages), neighbour_signs(graph, pages)])
        second[pages] = _chance(boosted(inference.load(MODEL), "second", signs))
    return Assessment(first, passed, second)


def first_odds(graph: Graph, weights: Array) -> Array:
    """Each page's own log-odds, and what the keywords that it takes from its group add."""
    own = np.array([sketch.score for sketch in graph.sketches])
    return np.asarray(own + group_signs(graph) @ weights)


def candidates(sketches: Sequence[Sketch], method: Method) -> Iterator[Candidate]:
    """The pages that pass the first stage, in the order given. No URL may be there twice."""
    graph = Graph(sketches)
    found = assess(graph, method)
    pages = np.flatnonzero(found.passed)
    scores = (found.first if method.rough else found.second)[pages].round(3).tolist()
    evidence = evidence_for(graph, pages, method.model or PAPERS_MODEL, method.keywords)
    for page, score, supplied in zip(pages.tolist(), scores, evidence, strict=True):
        verdict = "uncertain" if method.rough else standing(score)
        yield Candidate(sketches[page].url, score, verdict, *sketches[page].profile, supplied)


def standing(chance: float) -> Standing:
    return "homepage" if chance >= HOMEPAGE else "uncertain" if chance >= UNCERTAIN else "rejected"


def _chance(odds: Array) -> Array:
    return np.asarray(0.5 + np.tanh(odds / 2) / 2)
