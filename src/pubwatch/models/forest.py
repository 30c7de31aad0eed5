"""A forest of decision trees, for questions whose signs only count in combination."""

from collections.abc import Iterable

import numpy as np

from pubwatch.models.store import load


def vote(name: str, question: str, signs: Iterable[float]) -> float:
    """The mean answer of the trees. A leaf is its own child, so all trees can be walked in step."""
    weights, row = load(name), np.fromiter(signs, np.float32)
    nodes, children, asked, limits, answers = (
        weights[f"{question}.{part}"] for part in ("roots", "children", "asked", "limits", "answers")
    )
    while not np.array_equal(following := children[nodes, (row[asked[nodes]] > limits[nodes]).astype(int)], nodes):
        nodes = following
    return float(answers[nodes].mean())
