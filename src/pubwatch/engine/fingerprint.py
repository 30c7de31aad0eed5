"""Fingerprint the code and the models, to check that two processes give the same results."""

import hashlib
from functools import cache
from pathlib import Path

from pubwatch.inference import weights

PACKAGE = Path(__file__).parent.parent


def fingerprint() -> tuple[str, str]:
    """Return a hash of pubwatch's code and word lists, and a hash of the models in use."""
    return _digest(PACKAGE, (".py", ".toml")), _digest(weights.model_path(weights.NAMES[0]).parent, (".npz",))


@cache
def _digest(folder: Path, suffixes: tuple[str, ...]) -> str:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in suffixes)
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]
