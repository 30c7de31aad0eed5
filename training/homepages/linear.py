"""Fitting a logistic regression over sets of terms."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from pubwatch.discovery.terms import Terms, share_of

#: A term is learned only if this many of the training sources use it. That also keeps people's names out.
LEAST_SOURCES = 5
#: Terms that weigh less than this are left out of the model.
LEAST_WEIGHT = 0.04


class TermMatrix:
    """`scales` say how freely each part's terms may be weighted."""

    def __init__(self, pages: Sequence[Terms], sources: Sequence[str], scales: Sequence[float]) -> None:
        numbers: dict[tuple[int, bytes], int] = defaultdict(lambda: len(numbers))
        cells = [
            (row, numbers[part, term], share_of(terms) * scales[part])
            for row, page in enumerate(pages)
            for part, terms in enumerate(page)
            for term in sorted(terms)
        ]
        rows, columns, values = zip(*cells, strict=True)
        self._matrix = csr_matrix((values, (rows, columns)))
        self._terms, self._scales = list(numbers), scales
        self._sources = np.unique(sources, return_inverse=True)[1]

    def fit(self, rows: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The bias, then a weight for each term."""
        matrix = self._matrix[rows]
        by_source = csr_matrix((np.ones(len(rows)), (self._sources[rows], np.arange(len(rows))))) @ matrix
        known = np.flatnonzero(by_source.getnnz(0) >= LEAST_SOURCES)
        model = LogisticRegression(C=2, solver="liblinear", random_state=0)
        model.fit(matrix[:, known], answers[rows], sample_weight=weights[rows])
        fitted = np.zeros(matrix.shape[1])
        fitted[known] = model.coef_[0] * (abs(model.coef_[0]) >= LEAST_WEIGHT)
        return np.append(model.intercept_, fitted)

    def scores(self, fitted: np.ndarray) -> np.ndarray:
        return fitted[0] + self._matrix @ fitted[1:]

    def export(self, fitted: np.ndarray, name: str) -> dict[str, np.ndarray]:
        """The arrays that `pubwatch.discovery.terms.Linear` reads."""
        kept = sorted((*self._terms[at], fitted[1 + at]) for at in np.flatnonzero(fitted[1:]))
        parts = [b"\n".join(term for at, term, _ in kept if at == part) for part in range(len(self._scales))]
        weights = [fitted[0], *(weight * self._scales[part] for part, _, weight in kept)]
        return {f"{name}.terms": np.frombuffer(b"\f".join(parts), np.uint8), f"{name}.weights": np.float32(weights)}
