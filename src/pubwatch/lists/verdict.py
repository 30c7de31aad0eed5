"""Whether a page is a dedicated list, a mixed one or neither."""

from collections.abc import Sequence

import numpy as np

from pubwatch import models
from pubwatch.lists.blocks import read_blocks, segment_page
from pubwatch.lists.evidence import SIGNS, may_be_list, signs
from pubwatch.lists.listing import Verdict
from pubwatch.page import Page


def judge(page: Page, anchors: Sequence[str] = (), *, is_entry: bool = False) -> Verdict:
    """`anchors` are the texts of the links that led to the page. `is_entry` marks the page that a site starts at."""
    if not may_be_list(page) or not page.lines:
        return Verdict(None, ("no keyword and hardly a year",))
    found = segment_page(page)
    seen = signs(found, anchors, is_entry=is_entry)
    reasons = tuple(wording for sign, wording in SIGNS.items() if wording and seen[sign] > 0.5)
    if not found.spans:
        return Verdict(None, ("no item reads as a publication", *reasons))
    weights = models.load("verdict")
    is_list, is_dedicated = np.array(list(seen.values())) @ weights["weight"] + weights["bias"] > 0
    blocks = read_blocks(found) if is_list else ()
    count = sum(len(block.citations) for block in blocks) or len(found.spans)
    items = f"{count} {'item fills' if count == 1 else 'items fill'} {seen['share']:.0%} of the text"
    if not blocks:
        return Verdict(None, (f"it only mentions papers: {items}", *reasons))
    return Verdict("dedicated" if is_dedicated else "mixed", (items, *reasons), blocks)
