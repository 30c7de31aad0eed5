"""The keyword lists that come with pubwatch."""

from functools import cache

from pubwatch.discovery.keywords.matching import KeywordList, Keywords
from pubwatch.text import words


def researcher_keywords() -> Keywords:
    """Return the twelve properties of a researcher's homepage, as in table 1 of the paper."""
    return _load("properties")


def cue_keywords() -> Keywords:
    """Return the further keyword lists that the trained stages use as features."""
    return _load("cues")


@cache
def _load(topic: words.Topic) -> Keywords:
    """Merge the lists of all languages. The trained models depend on the order of the lists in the English file."""
    by_language = words.load(topic)
    english = by_language["en"]
    languages = [english, *(lists for code, lists in by_language.items() if code != "en")]
    return Keywords(
        KeywordList(name, table.get("organisation", False), tuple(w for each in languages for w in each[name]["words"]))
        for name, table in english.items()
    )
