import numpy as np
import pytest

from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import tokenize
from pubwatch.lists.items.layout import compute_layout
from pubwatch.lists.items.titles import attach_titles, find_title_cards, retag_bylines
from pubwatch.page import read_page
from tests.lists.items.test_blocks import PAPERS, citations
from tests.lists.items.test_entries import span

TITLES = [paper[0] for paper in PAPERS]


def cards(name="book", href="text.pdf", titles=TITLES):
    return "".join(f'<div class="{name}"><h3>{title}<br><a href="{href}">Download</a></h3></div>' for title in titles)


def test_cards_with_only_a_title_and_a_link_are_items():
    assert [(c.title, c.pdf_url) for c in citations(cards())] == [(title, "text.pdf") for title in TITLES]


@pytest.mark.parametrize(
    "html", [cards("product"), cards("article", "story.html"), cards(titles=["Part one", "Part two", "Part three"])]
)
def test_other_cards_are_no_publications(html):
    assert find_title_cards(read_page(html).lines) == []


@pytest.mark.parametrize(("heading", "start"), [(TITLES[3], 6), ("Book chapters", 7), ("2017", 7)])
def test_an_item_takes_the_heading_above_it_if_that_reads_as_a_title(heading, start):
    page = read_page("".join(f"<h4>{text}</h4><p>In: Coasts, 2017.</p>" for text in [*TITLES[:3], heading]))
    last = attach_titles([span(0, 2), span(2, 4), span(4, 6), span(7, 8)], page.lines, compute_layout(page))[-1]
    assert (last.lines, last.title_line) == (range(start, 8), start)


def test_a_title_does_not_go_on_inside_a_line_of_names():
    tokens = tokenize(read_page("<p>Tidal mixing<br>Nia Okoro and Per Lind").lines)
    names = [Tag.NAME_START, Tag.NAME, Tag.BETWEEN_NAMES, Tag.NAME_START, Tag.NAME]
    wanted = [Tag.TITLE_START, Tag.TITLE, *names]
    probabilities = np.eye(Tag.PROSE, dtype=np.float32)[wanted]
    probabilities[4:6] *= 0.4
    probabilities[4:6, Tag.TITLE] = 0.6
    item = TaggedItem(tokens, (0, 1), probabilities)
    retag_bylines(item, span(0, 2), tokens)
    assert list(item.best) == wanted
