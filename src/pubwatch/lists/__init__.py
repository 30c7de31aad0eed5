"""Decides whether a `Page` is a publication list, and extracts its blocks and items."""

from pubwatch.lists.classify.features import link_score
from pubwatch.lists.classify.verdict import classify_page, classify_with_items
from pubwatch.lists.items.blocks import find_blocks, find_items
from pubwatch.lists.results import Block, Index, Item, Verdict
from pubwatch.lists.version import EXTRACTOR_REVISION, extractor_version

__all__ = [
    "EXTRACTOR_REVISION",
    "Block",
    "Index",
    "Item",
    "Verdict",
    "classify_page",
    "classify_with_items",
    "extractor_version",
    "find_blocks",
    "find_items",
    "link_score",
]
