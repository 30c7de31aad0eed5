"""The shipped models: loading their weights, and the few layers that run them."""

from pubwatch.models.forest import vote
from pubwatch.models.store import Weights, chance, load, weights_digest

__all__ = ["Weights", "chance", "load", "vote", "weights_digest"]
