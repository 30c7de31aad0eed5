"""Lists of keywords, each for one property of a page, and which of them a text has."""

from pubwatch.discovery.keywords.matching import KeywordList, Keywords, normalised
from pubwatch.discovery.keywords.shipped import cues, researchers

__all__ = ["KeywordList", "Keywords", "cues", "normalised", "researchers"]
