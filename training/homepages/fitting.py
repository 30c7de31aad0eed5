"""The whole model, for one fold. Each layer learns from scores of sources that the layer below has not seen."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import vstack
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from pubwatch.discovery.homepages.graph import Graph
from pubwatch.discovery.homepages.neighbours import group_signs, neighbour_signs, own_signs
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.homepages.thresholds import HOPELESS
from training.corpus import FOLDS, fold_of
from training.homepages.linear import TermMatrix
from training.homepages.pages import Example

#: WebKB has nearly three times the pages, but users bring today's.
WEIGHTS = {"webkb": 1, "homepages": 3, "invented": 0.5}
WEIGHT_OF_A_HOMEPAGE = 2


class Fitting:
    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.folds = np.array([fold_of(example.source) for example in examples])
        # Invented sites count as one source, so that no word is learned from them alone.
        sources = ["" if example.suite == "invented" else example.source for example in examples]
        self.answers = np.array([example.label == "yes" for example in examples])
        self.is_labelled = np.array([example.label != "unsure" for example in examples])
        self.weights = np.array([WEIGHTS[example.suite] for example in examples])
        self.matrices = {
            "first": TermMatrix(vstack([each.first for each in examples]), sources, (2, 1, 0.7, 1, 1)),
            "content": TermMatrix(vstack([each.content for each in examples]), sources, (2, 1, 0.7, 0.7, 1, 0.7, 1.3)),
        }

    def model(self, fold: int | None, *, with_neighbours: bool = True) -> dict[str, np.ndarray]:
        """The arrays of a model that has not seen the fold. Without neighbours it judges each page alone."""
        graph, arrays = self.scored(fold)
        is_taught = self.is_labelled & (self.folds != fold)
        scores = np.array([sketch.score for sketch in graph.sketches])
        arrays["group"] = self._group_weights(graph, scores, np.flatnonzero(is_taught)) * with_neighbours
        rows = np.flatnonzero(is_taught & (scores >= HOPELESS))
        signs = np.hstack([own_signs(graph, rows), *[neighbour_signs(graph, rows)] * with_neighbours])
        return arrays | _trees(signs, self.answers[rows], self.weights[rows])

    def scored(self, fold: int | None) -> tuple[Graph, dict[str, np.ndarray]]:
        """All pages, each scored by linear models that saw neither its fold nor this one; and those for this one."""
        scores, arrays = {}, {}
        weights = self.weights * np.where(self.answers, WEIGHT_OF_A_HOMEPAGE, 1)
        for name, matrix in self.matrices.items():
            scores[name] = np.zeros(len(self.examples))
            for inner in dict.fromkeys([*range(FOLDS), fold]):
                rows = np.flatnonzero(self.is_labelled & (self.folds != fold) & (self.folds != inner))
                fitted = matrix.fit(rows, self.answers, weights)
                scores[name][self.folds == inner] = matrix.scores(fitted)[self.folds == inner]
                if inner == fold:
                    arrays |= matrix.export(fitted, name)
        return Graph(list(map(_sketch, self.examples, scores["first"], scores["content"]))), arrays

    def _group_weights(self, graph: Graph, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        signs = np.c_[scores, group_signs(graph)][rows]
        own, *gained = LogisticRegression(C=0.1).fit(signs, self.answers[rows], self.weights[rows]).coef_[0]
        return np.float32(gained) / np.float32(own)


def _sketch(example: Example, first: float, content: float) -> Sketch:
    if first < HOPELESS:
        return Sketch(*example.sketch[:4], first, example.sketch.anchors)
    return example.sketch._replace(score=first, signs=np.float32([content, *example.signs]).tobytes())


def _trees(signs: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
    """The nodes of all the trees, in the arrays that `pubwatch.models.forest.boosted` walks."""
    model = HistGradientBoostingClassifier(
        learning_rate=0.04, max_iter=300, max_depth=5, max_features=0.15, l2_regularization=5, random_state=0
    ).fit(signs, answers, sample_weight=weights)
    trees = [predictor.nodes for [predictor] in model._predictors]
    nodes, roots = np.concatenate(trees), np.cumsum([0, *map(len, trees[:-1])])
    children = np.c_[nodes["left"], nodes["right"]] + np.repeat(roots, list(map(len, trees)))[:, None]
    leaves = np.flatnonzero(nodes["is_leaf"])
    children[leaves] = leaves[:, None]
    parts = {
        "roots": roots,
        "children": children.astype(np.int32),
        "asked": nodes["feature_idx"].astype(np.int16),
        "limits": nodes["num_threshold"].astype(np.float32),
        "answers": np.float32(nodes["value"] + model._baseline_prediction.item() / len(trees)),
    }
    return {f"second.{name}": part for name, part in parts.items()}
