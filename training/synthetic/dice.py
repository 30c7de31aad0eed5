"""A seeded random generator with shortcuts for common choices."""

import random
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def of(self, *choices: T) -> T:
        return self.choice(choices)

    def rate(self, ever: float) -> float:
        """Return how often a page uses some option: a random rate with probability `ever`, and otherwise 0."""
        return self.of(0.1, 0.3, 0.7, 1, 1) if self.chance(ever) else 0
