"""The lists of common family names, and the spelling in which names are compared."""

import tomllib
import unicodedata
from functools import cache
from importlib.resources import files


@cache
def families(kind: str) -> frozenset[str]:
    return frozenset(tomllib.loads((files(__package__) / "families.toml").read_text("utf-8"))[kind].split())


def folded(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
