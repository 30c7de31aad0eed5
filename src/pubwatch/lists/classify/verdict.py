"""Classifies a page as a dedicated list, a mixed page or not a list."""

from collections.abc import Mapping, Sequence

from pubwatch import inference
from pubwatch.lists.classify.features import REASONS, page_features
from pubwatch.lists.classify.gate import skip_reason
from pubwatch.lists.classify.short_list import has_title_as_heading, is_short_list
from pubwatch.lists.items.blocks import complete_items, find_items, group_into_blocks, parse_items, segment_page
from pubwatch.lists.items.edits import read_edit
from pubwatch.lists.items.false_items import describe_references
from pubwatch.lists.items.readings import LastReadings
from pubwatch.lists.results import Index, Item, Verdict
from pubwatch.page import Page

#: The share of a page's text that its items fill, from which its name alone makes it dedicated.
MIN_DEDICATED_SHARE = 0.85


def classify_page(
    page: Page, anchors: Sequence[str] = (), *, is_entry: bool = False, is_marked: bool = False
) -> Verdict:
    """Return the verdict of `classify_with_items` alone."""
    return classify_with_items(page, anchors, is_entry=is_entry, is_marked=is_marked)[0]


def classify_with_items(
    page: Page,
    anchors: Sequence[str] = (),
    *,
    is_entry: bool = False,
    is_marked: bool = False,
    last: LastReadings | None = None,
) -> tuple[Verdict, tuple[Item, ...]]:
    """Return the page's verdict and, if it is a list, the items that `find_items` would give.

    `anchors` are the texts of the links that led to the page. `is_entry` marks the page that a site starts at.
    A page that the user marked as a list (`is_marked`) is one if any of its items is a publication.
    Given the readings of its `last` scan, an unchanged item keeps its reading.
    """
    if page.is_document:
        return _classify_document(page)
    if not is_marked and (why := skip_reason(page, anchors, is_entry=is_entry)):
        return Verdict(None, (why,)), ()
    if not page.lines:
        return Verdict(None, ("no keyword and hardly a year",)), ()
    if edit := last and read_edit(page, last):
        found, all_parsed = edit
    else:
        found = segmented = segment_page(page)
        references = [describe_references(found.above[span.lines.start]) for span in found.spans]
        if references and all(references):
            return Verdict(None, (f"its items are no publications: {references[0]}",)), ()
        all_parsed = parse_items(segmented, last)
    items, kept = [parsed.item for parsed in all_parsed], [parsed for parsed in all_parsed if not parsed.item.dropped]
    if not kept:
        why = f"its items are no publications: {items[0].dropped}" if items else "no item reads as a publication"
        return Verdict(None, (why,)), ()
    features = page_features(found, kept, anchors, is_entry=is_entry)
    share = f"{len(kept)} {'item fills' if len(kept) == 1 else 'items fill'} {features['share']:.0%} of the text"
    reasons = [wording for feature, wording in REASONS.items() if features[feature] > 0.5]
    if is_marked:
        reasons.append("it was marked as a list")
    elif len(kept) == 1 and has_title_as_heading(found, kept):
        return Verdict(None, (f"it only mentions papers: {share}", *reasons)), ()
    elif inference.probability("verdict", "list", features.values()) < 0.5:
        if not is_short_list(found, kept, features):
            return Verdict(None, (f"it only mentions papers: {share}", *reasons)), ()
        reasons.append("a section for publications has a complete citation")
    complete = complete_items(page, items)
    index: Index = "dedicated" if _is_dedicated(features) else "mixed"
    return Verdict(index, (share, *reasons), group_into_blocks(complete)), complete


def _is_dedicated(features: Mapping[str, float]) -> bool:
    """A page that is named as a list and filled by it is dedicated, however short. The model judges the others."""
    is_named = features["title"] or features["file"]
    if is_named and features["share"] >= MIN_DEDICATED_SHARE:
        return True
    return inference.predict_forest("verdict", "dedicated", features.values()) > 0.5


def _classify_document(page: Page) -> tuple[Verdict, tuple[Item, ...]]:
    """Judge a PDF or Word file by its sections, so that what is stored of it gets the same verdict."""
    items = find_items(page)
    if not (blocks := group_into_blocks(items)):
        return Verdict(None, ("no section of the document lists publications",)), ()
    return Verdict("dedicated", ("a section of the document lists publications",), blocks), items
