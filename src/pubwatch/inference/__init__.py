"""Loads the shipped model weights and runs the models in numpy."""

from pubwatch.inference.forest import predict_forest
from pubwatch.inference.weights import Weights, load, probability, weights_digest

__all__ = ["Weights", "load", "predict_forest", "probability", "weights_digest"]
