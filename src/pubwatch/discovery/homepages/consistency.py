"""Adjusts the second stage's scores, so that the verdicts on related pages of a site agree with each other."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

import numpy as np

from pubwatch.discovery.homepages.graph import Array
from pubwatch.discovery.homepages.paths import path_segments
from pubwatch.discovery.homepages.records import Sketch

#: How far a page's log-odds move towards the mean of its translations.
TRANSLATION_SHARE = 0.5
#: What is subtracted from the log-odds of a page that lies below a likelier homepage of the same person.
INNER_PAGE_PENALTY = 1.5
#: That homepage is looked for this many levels up.
MAX_LEVELS_UP = 3


def reconcile_scores(sketches: Sequence[Sketch], log_odds: Array) -> Array:
    """Return the adjusted log-odds of these pages."""
    paths = [path_segments(sketch.address) for sketch in sketches]
    shifts = _translation_means(sketches, paths, log_odds.tolist()) - log_odds
    is_inner = _find_inner_pages(sketches, paths, log_odds.tolist())
    return np.asarray(log_odds + TRANSLATION_SHARE * shifts - INNER_PAGE_PENALTY * is_inner)


def _translation_means(sketches: Sequence[Sketch], paths: list[tuple[str, ...]], scores: list[float]) -> Array:
    """Return for each page the mean score of the pages whose addresses differ only in language, itself included."""
    keys = [
        (each.address.site, path, each.address.file.partition("?")[2])
        for each, path in zip(sketches, paths, strict=True)
    ]
    groups: defaultdict[Hashable, list[float]] = defaultdict(list)
    for key, score in zip(keys, scores, strict=True):
        groups[key].append(score)
    means = {key: fmean(group) for key, group in groups.items()}
    return np.array([means[key] for key in keys])


def _find_inner_pages(sketches: Sequence[Sketch], paths: list[tuple[str, ...]], scores: list[float]) -> Array:
    """Return whether each page lies below a likelier homepage of the same person, whose sidebar it may repeat."""
    owners = [(each.address.site, (each.profile.name or "").lower()) for each in sketches]
    pages = list(zip(owners, paths, scores, strict=True))
    homepages: dict[Hashable, float] = {}
    for owner, path, score in pages:
        if owner[1] and score > homepages.get((owner, path), 0):
            homepages[owner, path] = score
    return np.array(
        [
            any(homepages.get((owner, path[:depth]), score) > score for depth in range(len(path))[-MAX_LEVELS_UP:])
            for owner, path, score in pages
        ]
    )
