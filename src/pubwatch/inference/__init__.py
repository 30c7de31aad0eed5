"""The shipped models: loading their weights, and the few layers that run them."""

from pubwatch.inference.forest import vote
from pubwatch.inference.weights import Weights, chance, load, weights_digest

__all__ = ["Weights", "chance", "load", "vote", "weights_digest"]
