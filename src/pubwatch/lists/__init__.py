"""A `Page` to whether it is a list and why, and to its blocks and items."""

from pubwatch.lists.blocks import find_blocks, find_items
from pubwatch.lists.evidence import promise
from pubwatch.lists.listing import Block, Index, Item, Verdict
from pubwatch.lists.verdict import judge
from pubwatch.models import version as models_version

__all__ = ["Block", "Index", "Item", "Verdict", "find_blocks", "find_items", "judge", "models_version", "promise"]
