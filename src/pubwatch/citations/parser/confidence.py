"""Estimates the probability that a citation is correct. `training/calibration.py` fits the weights."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pubwatch import inference


class ConfidenceFeatures(NamedTuple):
    #: For whether the title, authors and year are correct, given that the item is a publication.
    fields: Sequence[float]
    #: For whether the item is a publication. None for a reference that the user gave, which is assumed to be one.
    item: Sequence[float] | None

    def confidence(self) -> float:
        is_item = 1 if self.item is None else inference.probability("confidence", "item", self.item)
        return round(is_item * inference.probability("confidence", "fields", self.fields), 3)


def log_odds(probability: float, maximum: float = 0.995) -> float:
    clamped = min(max(probability, 0.01), maximum)
    return math.log(clamped / (1 - clamped))
