"""Keyword lists, one for each property of a page, and matching them against texts."""

from pubwatch.discovery.keywords.matching import KeywordList, Keywords
from pubwatch.discovery.keywords.shipped import cues, researchers
from pubwatch.discovery.keywords.texts import Texts, normalised

__all__ = ["KeywordList", "Keywords", "Texts", "cues", "normalised", "researchers"]
