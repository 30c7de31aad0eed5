"""Fit the whole model for one fold. Each layer is trained on out-of-fold scores from the layer below."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import vstack
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from pubwatch.discovery.homepages.graph import Graph
from pubwatch.discovery.homepages.neighbours import group_features, neighbour_features, own_features
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.homepages.stages import signed_log
from pubwatch.discovery.homepages.thresholds import MIN_OWN_LOG_ODDS
from training.corpus import FOLDS, fold_of
from training.homepages.linear import TermMatrix
from training.homepages.pages import HomepageExample

#: WebKB has nearly three times as many pages, but users' pages are like the modern ones.
WEIGHTS = {"webkb": 1, "homepages": 3, "invented": 0.5, "disguised": 1}
HOMEPAGE_WEIGHT = 2
#: The linear model's share in the second stage. It steadies the trees on kinds of pages that have few examples.
LINEAR_SHARE = 1 / 3


class Fitting:
    def __init__(self, examples: Sequence[HomepageExample]) -> None:
        self.examples = examples
        self.folds = np.array([fold_of(example.source) for example in examples])
        # Invented sites count as one source, so that no word is learned from them alone.
        sources = ["" if example.suite == "invented" else example.source for example in examples]
        self.targets = np.array([example.label == "yes" for example in examples])
        self.is_labelled = np.array([example.label != "unsure" for example in examples])
        self.weights = np.array([WEIGHTS[example.suite] for example in examples])
        self.matrices = {
            "first": TermMatrix(vstack([each.first for each in examples]), sources, (2, 1, 0.7, 1, 1)),
            "content": TermMatrix(
                vstack([each.content for each in examples]), sources, (2, 1, 0.7, 0.7, 1, 0.4, 0.7, 1.3)
            ),
        }

    def model(self, fold: int | None, *, with_neighbours: bool = True) -> dict[str, np.ndarray]:
        """Return the arrays of a model trained without this fold. Without neighbours, it uses each page alone."""
        graph, arrays = self.score_pages(fold)
        is_training = self.is_labelled & (self.folds != fold)
        scores = np.array([sketch.score for sketch in graph.sketches])
        arrays["group"] = self._fit_group_weights(graph, scores, np.flatnonzero(is_training)) * with_neighbours
        rows = np.flatnonzero(is_training & (scores >= MIN_OWN_LOG_ODDS))
        features = np.hstack([own_features(graph, rows), neighbour_features(graph, rows) * with_neighbours])
        training = features, self.targets[rows], self.weights[rows]
        return arrays | _fit_trees(*training) | _fit_linear(*training)

    def score_pages(self, fold: int | None) -> tuple[Graph, dict[str, np.ndarray]]:
        """Return all pages, scored by linear models trained without their fold or this one, and this fold's models."""
        scores, arrays = {}, {}
        weights = self.weights * np.where(self.targets, HOMEPAGE_WEIGHT, 1)
        for name, matrix in self.matrices.items():
            scores[name] = np.zeros(len(self.examples))
            for inner in dict.fromkeys([*range(FOLDS), fold]):
                rows = np.flatnonzero(self.is_labelled & (self.folds != fold) & (self.folds != inner))
                fitted = matrix.fit(rows, self.targets, weights)
                scores[name][self.folds == inner] = matrix.scores(fitted)[self.folds == inner]
                if inner == fold:
                    arrays |= matrix.export(fitted, name)
        return Graph(list(map(_sketch, self.examples, scores["first"], scores["content"]))), arrays

    def _fit_group_weights(self, graph: Graph, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        features = np.c_[scores, group_features(graph)][rows]
        own, *gained = LogisticRegression(C=0.1).fit(features, self.targets[rows], self.weights[rows]).coef_[0]
        return np.float32(gained) / np.float32(own)


def _sketch(example: HomepageExample, first: float, content: float) -> Sketch:
    if first < MIN_OWN_LOG_ODDS:
        return Sketch(*example.sketch[:4], first, example.sketch.anchors)
    return example.sketch._replace(score=first, features=np.float32([content, *example.features]).tobytes())


def _fit_linear(features: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Fit a logistic regression on standardised features. Return its bias and weights for the unstandardised ones."""
    scaler = StandardScaler()
    model = LogisticRegression(C=0.02, max_iter=300).fit(scaler.fit_transform(signed_log(features)), targets, weights)
    slopes = model.coef_[0] / scaler.scale_
    return {"second.linear": np.float32(LINEAR_SHARE * np.append(model.intercept_ - slopes @ scaler.mean_, slopes))}


def _fit_trees(features: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Fit boosted trees, and return their nodes in the arrays that `pubwatch.inference.forest.boosted` reads."""
    model = HistGradientBoostingClassifier(
        learning_rate=0.06,
        max_iter=200,
        max_bins=32,
        max_depth=5,
        max_features=0.15,
        l2_regularization=5,
        random_state=0,
    ).fit(features, targets, sample_weight=weights)
    # scikit-learn has no public interface for exporting these trees.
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
        "answers": np.float32((1 - LINEAR_SHARE) * (nodes["value"] + model._baseline_prediction.item() / len(trees))),
    }
    return {f"second.{name}": part for name, part in parts.items()}
