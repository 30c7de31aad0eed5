"""A `Page` to whether it is a list and why, and to its blocks and items."""

from pubwatch.lists.blocks import find_blocks
from pubwatch.lists.evidence import promise
from pubwatch.lists.listing import Block, Index, Verdict
from pubwatch.lists.verdict import judge
from pubwatch.models import version as models_version

__all__ = ["Block", "Index", "Verdict", "find_blocks", "judge", "models_version", "promise"]
