"""Loads the shipped model weights and runs the models in numpy."""

from pubwatch.inference.forest import predict_forest
from pubwatch.inference.weights import Weights, chance, load, weights_digest

__all__ = ["Weights", "chance", "load", "predict_forest", "weights_digest"]
