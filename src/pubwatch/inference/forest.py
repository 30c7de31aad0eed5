"""Forests of decision trees, for questions whose signs only count in combination."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pubwatch.inference.weights import Weights, load

ROWS_AT_ONCE = 256


def vote(name: str, question: str, signs: Iterable[float]) -> float:
    """The mean answer of the trees."""
    return float(_answers(load(name), question, np.fromiter(signs, np.float32)[None]).mean())


def boosted(weights: Weights, question: str, rows: NDArray[Any]) -> NDArray[Any]:
    """For each row of signs, the sum of the trees' answers."""
    parts = (rows[start : start + ROWS_AT_ONCE] for start in range(0, len(rows), ROWS_AT_ONCE))
    return np.concatenate([_answers(weights, question, part).sum(1) for part in parts])


def _answers(weights: Weights, question: str, rows: NDArray[Any]) -> NDArray[Any]:
    """Each tree's answer for each row. A leaf is its own child, so all trees can be walked in step."""
    roots, children, asked, limits, answers = (
        weights[f"{question}.{part}"] for part in ("roots", "children", "asked", "limits", "answers")
    )
    nodes, starts = np.tile(roots, (len(rows), 1)), np.arange(len(rows))[:, None] * rows.shape[1]
    while True:
        following = children.take(2 * nodes + (rows.take(starts + asked.take(nodes)) > limits.take(nodes)))
        if np.array_equal(following, nodes):
            return np.asarray(answers.take(nodes))
        nodes = following
