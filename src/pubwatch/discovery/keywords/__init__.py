"""Keyword lists, one for each property of a page, and matching them against texts."""

from pubwatch.discovery.keywords.matching import KeywordList, Keywords
from pubwatch.discovery.keywords.shipped import cue_keywords, researcher_keywords
from pubwatch.discovery.keywords.texts import Texts, tokenise

__all__ = ["KeywordList", "Keywords", "Texts", "cue_keywords", "researcher_keywords", "tokenise"]
