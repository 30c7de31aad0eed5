"""Runs ensembles of decision trees, for predictions that depend on combinations of features."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pubwatch.inference.weights import Weights, load

BATCH_ROWS = 256


def predict_forest(name: str, target: str, features: Iterable[float]) -> float:
    """Return the mean prediction of a forest's trees."""
    return float(_predict(load(name), target, np.fromiter(features, np.float32)[None]).mean())


def predict_boosted(weights: Weights, target: str, rows: NDArray[Any]) -> NDArray[Any]:
    """Return the sum of the trees' predictions for each row of features."""
    parts = (rows[start : start + BATCH_ROWS] for start in range(0, len(rows), BATCH_ROWS))
    return np.concatenate([_predict(weights, target, part).sum(1) for part in parts])


def _predict(weights: Weights, target: str, rows: NDArray[Any]) -> NDArray[Any]:
    """Return each tree's prediction for each row. A leaf is its own child, so all trees can be walked together."""
    roots, children, split_features, thresholds, values = (
        weights[f"{target}.{part}"] for part in ("roots", "children", "asked", "limits", "answers")
    )
    nodes, starts = np.tile(roots, (len(rows), 1)), np.arange(len(rows))[:, None] * rows.shape[1]
    while True:
        following = children.take(2 * nodes + (rows.take(starts + split_features.take(nodes)) > thresholds.take(nodes)))
        if np.array_equal(following, nodes):
            return np.asarray(values.take(nodes))
        nodes = following
