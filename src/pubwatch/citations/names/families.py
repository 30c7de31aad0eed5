"""Loads the lists of common family names, and normalises names for comparison."""

import tomllib
import unicodedata
from functools import cache
from importlib.resources import files


@cache
def family_names(kind: str) -> frozenset[str]:
    return frozenset(tomllib.loads((files(__package__) / "families.toml").read_text("utf-8"))[kind].split())


def fold_name(text: str) -> str:
    """Return only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
