import pytest

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import tokenize
from pubwatch.lists.items.segmenter import LineRole
from pubwatch.page import read_page
from training.align import align
from training.csl.printer import Printer
from training.csl.records import Record
from training.csl.templates import Template
from training.examples import one_of
from training.synthetic import marked, pages
from training.synthetic.content import Stock
from training.synthetic.dice import Dice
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
CHAPTER = Template(
    style="invented",
    type="chapter",
    html="Qfa, Ա. Բ., &amp; Qfb, Գ. Դ. (1987). Qtitle. In Եzz Զzz QFC (Ed.), <i>Qvenue</i> (2nd ed., vol. 7101).",
    authors=2,
    editors=1,
    translators=0,
    edition=2,
)
NAMES = (("Nia", "Okoro"), ("Per A.", "Lind"), ("Wen", "Zhao"))
PRINTER = Printer([CHAPTER], [Record("chapter", "Mud & sand", NAMES, "Shores", "Fjord")])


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


def test_a_record_is_printed_in_the_forms_of_its_template_with_exact_labels():
    reference = PRINTER.print(Dice(1), CHAPTER, 2019)
    text, example = marked.visible_text(reference.html), marked.plain_item(reference.html)
    volume = reference.fields["volume"]
    assert text == f"Okoro, N., & Lind, P. A. (2019). Mud & sand. In Wen ZHAO (Ed.), Shores (2nd ed., vol. {volume})."
    assert reference.fields["authors"] == [("N.", "Okoro"), ("P. A.", "Lind")]
    assert tagged(text, example, Tag.NAME_START) == ["Okoro", "Lind"]
    assert tagged(text, example, Tag.EDITOR) == ["Wen", "ZHAO"]
    assert tagged(text, example, Tag.OTHER) == ["In", "Ed", "2", "nd", "ed", "vol"]


def test_generated_pages_are_seeded_and_each_item_has_one_title():
    stock = Stock(REFERENCES)
    for seed in range(25):
        head, body = pages.page(stock, PRINTER, seed)
        assert (head, body) == pages.page(stock, PRINTER, seed)
        items = marked.page_example(head, body).items()
        assert len(items) == body.count(marked.BEGIN)
        assert all((item.tags == one_of(Tag.TITLE_START)).sum() == 1 for item in items)
