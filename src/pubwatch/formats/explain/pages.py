"""Render one page: a summary, then its lines in order, with each item in its place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import accumulate

from pubwatch.formats.confidence import needs_review
from pubwatch.formats.explain.items import item_card
from pubwatch.formats.explain.markup import Html, element, link
from pubwatch.lists.results import Item
from pubwatch.page import ICON, Line, Page

#: A longer run of lines between items is collapsed, except for its last lines, which hold the next item's heading.
MAX_LINES_SHOWN, LINES_AFTER_FOLD = 6, 3


def explain_page(name: str, page: Page, items: Sequence[Item]) -> Html:
    prefix = sha256(name.encode(errors="replace")).hexdigest()[:6]  # a report may hold several pages
    anchors = [f"item-{prefix}-{at}" for at in range(len(items))]
    numbers = list(accumulate(int(not item.dropped) for item in items))
    cards = [
        item_card(item, number, page.lines[item.lines.start : item.lines.stop], anchor)
        for item, number, anchor in zip(items, numbers, anchors, strict=True)
    ]
    from_metadata = [card for item, card in zip(items, cards, strict=True) if not item.lines]
    return element(
        "section",
        element("h2", page.title or name, dir="auto"),
        element("p.source", link(name)),
        element("ul.summary", *_summary(items, numbers, anchors)),
        *_in_page_order(page.lines, items, cards),
        element("h3", "Known only from the page's metadata") if from_metadata else None,
        *from_metadata,
    )


def _summary(items: Sequence[Item], numbers: Sequence[int], anchors: Sequence[str]) -> Iterator[Html]:
    kept = sum(not item.dropped for item in items)
    yield element("li", element("b", kept), " publication" if kept == 1 else " publications")
    to_review, dropped = [], defaultdict(list)
    for item, number, anchor in zip(items, numbers, anchors, strict=True):
        if item.dropped:
            dropped[item.dropped].append(anchor)
        elif needs_review(item.citation):
            to_review.append(element("a", number, href=f"#{anchor}"))
    if to_review:
        yield element("li", element("b", len(to_review)), " of them to review:", element("span.jumps", *to_review))
    for reason, places in dropped.items():
        yield element("li", element("b", len(places)), " dropped: ", element("a", reason, href=f"#{places[0]}"))


def _in_page_order(lines: Sequence[Line], items: Sequence[Item], cards: Sequence[Html]) -> Iterator[Html]:
    placed = ((item.lines, card) for item, card in zip(items, cards, strict=True) if item.lines)
    done = 0
    for span, card in sorted(placed, key=lambda pair: pair[0].start):
        yield from _other_lines(lines[done : span.start])
        yield card
        done = max(done, span.stop)
    yield from _other_lines(lines[done:])


def _other_lines(lines: Sequence[Line]) -> Iterator[Html]:
    shown = [
        element("h3" if line.heading else "p.line", text, dir="auto")
        for line in lines
        if (text := line.text.replace(ICON, "").strip())
    ]
    if len(shown) > MAX_LINES_SHOWN:
        folded, shown = shown[:-LINES_AFTER_FOLD], shown[-LINES_AFTER_FOLD:]
        yield element("details.fold", element("summary", f"{len(folded):,} lines not taken for publications"), *folded)
    yield from shown
