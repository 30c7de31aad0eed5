import pytest

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import tokenize
from pubwatch.lists.items.segmenter import LineRole
from pubwatch.page import read_page
from training.align import align
from training.examples import one_of
from training.synthetic import marked, pages
from training.synthetic.content import Stock
from training.synthetic.references import split_names

REFERENCES = [
    [
        ("author", "Okoro, Nia"),
        ("title", "Tidal mixing in estuaries."),
        ("venue", venue),
        ("location", "Bergen:"),
        ("publisher", "Fjord,"),
    ]
    for venue in ("Coastal Letters,", "In Proceedings of the Tide Conference,")
]


def tagged(html, example, *tags):
    tokens = tokenize(read_page(html).lines)
    places = zip(tokens.starts, tokens.ends, example.tags, strict=True)
    return [tokens.text[start:end] for start, end, label in places if label in map(one_of, tags)]


def test_labels_are_found_at_the_item_and_not_in_the_news():
    html = "<h2>News</h2><p>Mud flats was accepted.<h2>Papers</h2><p><b>Mud Flats</b><br>N. Okoro<br>Tides, 2019"
    paper = {"title": "Mud flats", "authors": ["N. Okoro"], "venue": "Tides", "year": 2019, "pages": None}
    example = align(read_page(html), {"publications": [paper]})
    roles = [LineRole.OUTSIDE] * 3 + [LineRole.TITLE_FIRST, LineRole.REST, LineRole.REST]
    assert example.roles.tolist() == [one_of(role) for role in roles]
    assert tagged(html, example, Tag.NAME_START, Tag.NAME) == ["N", "Okoro"]


@pytest.mark.parametrize(
    ("authors", "names"),
    [
        ("Okoro, N., Lind, P. A., & Zhao, W.", ["Okoro, N.", "Lind, P. A.", "Zhao, W."]),
        ("Okoro, Nia, and Per Lind", ["Okoro, Nia", "Per Lind"]),
        ("Okoro N; Lind PA", ["Okoro N", "Lind PA"]),
    ],
)
def test_authors_of_references_are_cut_into_names(authors, names):
    assert split_names(authors)[::2] == names


def test_generated_pages_are_seeded_and_each_item_has_one_title():
    stock = Stock(REFERENCES)
    for seed in range(25):
        head, body = pages.page(stock, seed)
        assert (head, body) == pages.page(stock, seed)
        items = marked.page_example(head, body).items()
        assert len(items) == body.count(marked.BEGIN)
        assert all((item.tags == one_of(Tag.TITLE_START)).sum() == 1 for item in items)
