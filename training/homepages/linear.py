"""Fit a logistic regression over sets of terms."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from pubwatch.discovery.homepages.terms import TERM_BITS, Part, weighted_cells

#: A term is learned only if this many of the training sources use it. That also keeps people's names out.
MIN_SOURCES = 5
#: Terms that weigh less than this are left out of the model.
MIN_WEIGHT = 0.04


def build_matrix(parts: Sequence[Part], pages: int) -> csr_matrix:
    rows, columns, values = map(np.concatenate, zip(*weighted_cells(parts), strict=True))
    return csr_matrix((values, (rows, columns)), (pages, len(parts) << TERM_BITS))


class TermMatrix:
    """The terms of all examples. A part with a larger scale in `scales` is regularised less."""

    def __init__(self, matrix: csr_matrix, sources: Sequence[str], scales: Sequence[float]) -> None:
        self._columns = np.flatnonzero(matrix.getnnz(0) >= MIN_SOURCES)
        self._scales = np.array(scales)[self._columns >> TERM_BITS]
        self._matrix = matrix[:, self._columns].multiply(self._scales).tocsr()
        self._sources = np.unique(sources, return_inverse=True)[1]

    def fit(self, rows: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return the bias, followed by a weight for each term."""
        matrix = self._matrix[rows]
        by_source = csr_matrix((np.ones(len(rows)), (self._sources[rows], np.arange(len(rows))))) @ matrix
        known = np.flatnonzero(by_source.getnnz(0) >= MIN_SOURCES)
        model = LogisticRegression(C=2, solver="liblinear", random_state=0)
        model.fit(matrix[:, known], targets[rows], sample_weight=weights[rows])
        fitted = np.zeros(matrix.shape[1])
        fitted[known] = model.coef_[0] * (abs(model.coef_[0]) >= MIN_WEIGHT)
        return np.append(model.intercept_, fitted)

    def scores(self, fitted: np.ndarray) -> np.ndarray:
        return fitted[0] + self._matrix @ fitted[1:]

    def export(self, fitted: np.ndarray, name: str) -> dict[str, np.ndarray]:
        """Return the arrays that `pubwatch.discovery.homepages.terms.Linear` reads."""
        kept = np.flatnonzero(fitted[1:])
        weights = np.append(fitted[0], (fitted[1:] * self._scales)[kept])
        return {f"{name}.columns": np.int32(self._columns[kept]), f"{name}.weights": np.float32(weights)}
