"""The rules are given the segmenter's mistakes directly, so that these tests hold for any model."""

import pytest

from pubwatch.citations import Citation
from pubwatch.lists.items.cards import join_summaries
from pubwatch.lists.items.entries import cut_footer, follow_entries
from pubwatch.lists.items.false_items import drop_stray
from pubwatch.lists.items.layout import compute_layout
from pubwatch.lists.items.segmenter import ItemSpan
from pubwatch.lists.results import Item
from pubwatch.page import read_page
from tests.lists.items.test_blocks import PAPERS, listed


def span(start, stop, confidence=0.95):
    return ItemSpan(range(start, stop), tuple(range(start, stop)), start, confidence)


def followed(html, spans):
    page = read_page(html)
    return [(s.lines, s.cited, s.title_line) for s in follow_entries(spans, page.lines, compute_layout(page))]


@pytest.mark.parametrize(("layout", "size"), [("list", 1), ("table", 3), ("cards", 3)])
@pytest.mark.parametrize("missed", range(4))
def test_a_missed_entry_becomes_an_item_like_the_others(layout, size, missed):
    spans = [span(at * size, (at + 1) * size) for at in range(4)]
    assert followed(listed(layout), spans[:missed] + spans[missed + 1 :]) == [s[:3] for s in spans]


@pytest.mark.parametrize(
    "other",
    [
        "<li>Ask me for a copy of any of these papers, and I will gladly send one.</li></ul>",
        "<li>Since 2016</li></ul>",
        "</ul><ul><li>In 2019 the group moved to the new marine station on the northern lagoon.</li></ul>",
    ],
)
def test_a_note_beside_the_entries_is_no_item(other):
    assert len(followed(listed().replace("</ul>", other), [span(at, at + 1) for at in range(4)])) == 4


def test_a_few_items_do_not_make_items_of_a_whole_list():
    assert len(followed(listed(papers=PAPERS * 2), [span(0, 1), span(1, 2)])) == 2


def test_a_doubtful_summary_is_an_aside_of_its_card():
    lines = read_page(listed("cards", more="A survey of how mud moves.")).lines
    joined = join_summaries([span(0, 3), span(3, 4, 0.55), span(4, 8)], lines)
    assert [(s.lines, s.cited) for s in joined] == [(range(4), (0, 1, 2)), (range(4, 8), (4, 5, 6, 7))]


def test_a_doubtful_item_in_a_block_of_its_own_is_kept():
    spans = [span(0, 3), span(3, 4, 0.55)]
    html = listed("cards", PAPERS[:1]) + "<p>Mud on the move</p>" + listed("cards", PAPERS[1:])
    assert join_summaries(spans, read_page(html).lines) == spans


@pytest.mark.parametrize(
    ("span_confidence", "confidence", "year", "is_dropped"),
    [(0.4, 0.01, None, True), (0.9, 0.01, None, False), (0.4, 0.5, None, False), (0.4, 0.01, 2020, False)],
)
def test_only_text_that_is_doubted_twice_and_has_no_detail_is_stray(span_confidence, confidence, year, is_dropped):
    item = Item(range(1), Citation(title="Harbour Road West", year=year, confidence=confidence))
    assert bool(drop_stray(item, span_confidence).dropped) == is_dropped


@pytest.mark.parametrize(
    ("below", "last", "kept"),
    [
        ("<div><div>Page built on 3 May 2025.</div></div>", span(2, 4), range(2, 3)),
        ("<p>K. Moss, 2025.</p><div><div>Page built</div></div>", span(3, 5)._replace(title_line=4), range(2, 3)),
        ("<p>K. Moss (2025).</p><p>Tides of the Nile.</p>", span(3, 5)._replace(title_line=4), range(3, 5)),
    ],
)
def test_the_last_item_stops_at_the_pages_footer(below, last, kept):
    lines = read_page(f"<ol><li>One</li><li>Two</li><li>Three</li></ol>{below}").lines
    spans = [*(span(n, n + 1) for n in range(last.lines.start)), last]
    assert cut_footer(spans, lines)[-1].lines == kept
