"""The chance that a citation is right, from signs whose weights `training/calibration.py` fits."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pubwatch import inference


class Signs(NamedTuple):
    fields: Sequence[float]  # that the title, authors and year are right, if it is a publication
    item: Sequence[float] | None  # that it is one. A reference that the user gave is taken to be.

    def confidence(self) -> float:
        is_item = 1 if self.item is None else inference.chance("confidence", "item", self.item)
        return round(is_item * inference.chance("confidence", "fields", self.fields), 3)


def log_odds(chance: float, most: float = 0.995) -> float:
    chance = most if chance > most else 0.01 if chance < 0.01 else chance
    return math.log(chance / (1 - chance))
