"""A `Page` to whether it is a list and why, and to its blocks and items."""

from pubwatch.lists.classify.features import promise
from pubwatch.lists.classify.verdict import judge
from pubwatch.lists.items.blocks import find_blocks, find_items
from pubwatch.lists.results import Block, Index, Item, Verdict
from pubwatch.lists.version import EXTRACTOR_REVISION, extractor_version

__all__ = [
    "EXTRACTOR_REVISION",
    "Block",
    "Index",
    "Item",
    "Verdict",
    "extractor_version",
    "find_blocks",
    "find_items",
    "judge",
    "promise",
]
