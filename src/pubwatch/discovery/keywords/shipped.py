"""The keyword lists that come with pubwatch: a data file for each language, all with the same lists."""

import tomllib
from functools import cache
from importlib.resources import files

from pubwatch.discovery.keywords.matching import KeywordList, Keywords


def researchers() -> Keywords:
    """The twelve properties of a researcher's homepage, as in table 1 of the paper."""
    return _shipped("properties")


def cues() -> Keywords:
    """The words that the trained stages weigh besides."""
    return _shipped("cues")


@cache
def _shipped(folder: str) -> Keywords:
    """The lists in one of this package's folders, with the words of all its languages."""
    paths = sorted((files(__package__) / folder).iterdir(), key=lambda path: (path.name != "en.toml", path.name))
    languages = [tomllib.loads(path.read_text("utf-8")) for path in paths if path.name.endswith(".toml")]
    return Keywords(
        KeywordList(name, table.get("organisation", False), tuple(w for each in languages for w in each[name]["words"]))
        for name, table in languages[0].items()
    )
