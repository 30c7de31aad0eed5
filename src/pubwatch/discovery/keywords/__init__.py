"""Lists of keywords, each for one property of a page, and which of them a text has."""

from pubwatch.discovery.keywords.matching import KeywordList, Keywords
from pubwatch.discovery.keywords.shipped import cues, researchers
from pubwatch.discovery.keywords.texts import Texts, normalised

__all__ = ["KeywordList", "Keywords", "Texts", "cues", "normalised", "researchers"]
