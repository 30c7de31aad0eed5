"""Loads model files. They are `.npz` archives of plain arrays, which hold no code and carry their own checksums."""

import hashlib
import math
import os
import zipfile
import zlib
from collections.abc import Iterable
from functools import cache
from operator import mul
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pubwatch.errors import ModelError
from pubwatch.settings import Settings

Weights = dict[str, NDArray[Any]]
NAMES = ("gate", "segmenter", "tagger", "verdict", "confidence")
SHIPPED = Path(__file__).parent


def load(name: str) -> Weights:
    return read(model_path(name))


def model_path(name: str) -> Path:
    return _path(name, os.environ.get("PUBWATCH_MODELS"))


def probability(name: str, target: str, features: Iterable[float]) -> float:
    """Return the probability that a model's logistic regression for `target` gives to the features."""
    weights, bias = _regression(model_path(name), target)
    return 0.5 + math.tanh((bias + sum(map(mul, weights, features))) / 2) / 2


def weights_digest() -> str:
    """Return a digest of the extractor's model files."""
    return _digest(model_path(NAMES[0]).parent)


@cache
def _regression(path: Path, target: str) -> tuple[list[float], float]:
    *weights, bias = read(path)[target].tolist()
    return weights, bias


@cache
def _path(name: str, setting: str | None) -> Path:
    """Return a model's path, cached for each value of the setting because models are looked up for every item."""
    return _folder() / f"{name}.npz"


def _folder() -> Path:
    return Settings.from_environment().models or SHIPPED


@cache
def read(path: Path) -> Weights:
    try:
        with np.load(path) as archive:
            arrays = {name: archive[name] for name in archive.files}
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise _model_error(path) from error
    return {name: array.astype(np.float32) if array.dtype == np.float16 else array for name, array in arrays.items()}


@cache
def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in (folder / f"{name}.npz" for name in NAMES):
        try:
            digest.update(path.read_bytes())
        except OSError as error:
            raise _model_error(path) from error
    return digest.hexdigest()[:16]


def _model_error(path: Path) -> ModelError:
    return ModelError(f"The model {path} is missing or damaged: check PUBWATCH_MODELS, or install pubwatch again.")
