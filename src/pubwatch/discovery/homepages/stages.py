"""Classify the sketches of whole sites in two stages: a filter with high recall, then an accurate classifier."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pubwatch import inference
from pubwatch.discovery.homepages.consistency import reconcile_scores
from pubwatch.discovery.homepages.evidence import trace_evidence
from pubwatch.discovery.homepages.graph import Array, Graph
from pubwatch.discovery.homepages.method import DEFAULT_GROUP_MODEL, Method
from pubwatch.discovery.homepages.neighbours import group_features, neighbour_features, own_features
from pubwatch.discovery.homepages.records import Candidate, HomepageVerdict, Sketch
from pubwatch.discovery.homepages.terms import MODEL
from pubwatch.discovery.homepages.thresholds import (
    MIN_FIRST_STAGE_LOG_ODDS,
    MIN_HOMEPAGE_PROBABILITY,
    MIN_UNCERTAIN_PROBABILITY,
)
from pubwatch.inference.forest import predict_boosted
from pubwatch.inference.weights import Weights


class Assessment(NamedTuple):
    """The results of both stages. Each array has one element for each page of the graph."""

    #: The first stage's score: a probability if it is the trained one, or else a number of keyword lists.
    first: Array
    passed: Array
    #: The second stage's probability of a homepage. 0 for a page that did not reach that stage.
    second: Array


def assess(graph: Graph, method: Method) -> Assessment:
    if method.model:
        first = method.model.scores(graph, method.keywords)
        passed = first >= method.threshold
    else:
        log_odds = first_stage_log_odds(graph, inference.load(MODEL)["group"])
        first, passed = _sigmoid(log_odds), log_odds >= MIN_FIRST_STAGE_LOG_ODDS
    second = np.zeros(graph.size)
    if len(pages := np.flatnonzero(passed & np.array([bool(sketch.features) for sketch in graph.sketches], bool))):
        features = np.hstack([own_features(graph, pages), neighbour_features(graph, pages)])
        own = second_stage_log_odds(features, inference.load(MODEL))
        second[pages] = _sigmoid(reconcile_scores([graph.sketches[page] for page in pages.tolist()], own))
    return Assessment(first, passed, second)


def first_stage_log_odds(graph: Graph, weights: Array) -> Array:
    """Return each page's own log-odds plus the weights of the keywords that it gains from its group."""
    own = np.array([sketch.score for sketch in graph.sketches])
    return np.asarray(own + group_features(graph) @ weights)


def second_stage_log_odds(features: Array, weights: Weights) -> Array:
    """Return the sum of the boosted trees and the linear model. Training has scaled each by its share."""
    linear = weights["second.linear"].astype(np.float64)
    return np.asarray(predict_boosted(weights, "second", features) + linear[0] + signed_log(features) @ linear[1:])


def signed_log(features: Array) -> Array:
    """Shrink large counts and scores, so that none of them alone decides the linear model's answer."""
    return np.asarray(np.sign(features) * np.log1p(abs(features)))


def find_candidates(sketches: Sequence[Sketch], method: Method) -> Iterator[Candidate]:
    """Yield the pages that pass the first stage, in the given order. The URLs must be distinct."""
    graph = Graph(sketches)
    assessment = assess(graph, method)
    pages = np.flatnonzero(assessment.passed)
    scores = (assessment.first if method.rough else assessment.second)[pages].round(3).tolist()
    evidence = trace_evidence(graph, pages, method.model or DEFAULT_GROUP_MODEL, method.keywords)
    for page, score, supplied in zip(pages.tolist(), scores, evidence, strict=True):
        verdict = "uncertain" if method.rough else choose_verdict(score)
        yield Candidate(sketches[page].url, score, verdict, *sketches[page].profile, supplied)


def choose_verdict(probability: float) -> HomepageVerdict:
    return (
        "homepage"
        if probability >= MIN_HOMEPAGE_PROBABILITY
        else "uncertain"
        if probability >= MIN_UNCERTAIN_PROBABILITY
        else "rejected"
    )


def _sigmoid(log_odds: Array) -> Array:
    return np.asarray(0.5 + np.tanh(log_odds / 2) / 2)
