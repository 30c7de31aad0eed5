from dataclasses import replace

from pubwatch.citations import Citation
from pubwatch.lists.items.blocks import find_items
from pubwatch.lists.items.false_items import drop_fragments
from pubwatch.lists.results import Item
from pubwatch.page import read_page

TITLES = [
    "Carbon loss from drained fens in dry summers",
    "Mapping buried peat with cheap radar",
    "A water budget for raised bogs of the north",
    "Sedge roots and the strength of wet soil",
    "Methane bursts after the spring thaw",
]
AUTHORS = ("Rita Tamm", "Karl Oja")


def citations(body):
    page = read_page(f"<meta charset=utf-8><title>Rita Tamm</title><h1>Publications</h1>{body}".encode(), None)
    return [item.citation for item in find_items(page) if not item.dropped]


def test_a_numbered_title_keeps_the_lines_below_it():
    found = citations(
        "".join(
            f"<h5>{5 - at}. {title}</h5><h6>WET 202{at}</h6><p>Rita Tamm and <b>Karl Oja</b>.<br>"
            f"<i>In Proceedings of the Wetland Symposium.</i><br><a href='{at}.pdf'>PDF</a></p>"
            for at, title in enumerate(TITLES)
        )
    )
    assert [(each.title, each.authors) for each in found] == [(title, AUTHORS) for title in TITLES]


def test_numbered_references_may_be_wrapped_by_hand():
    wrapped = (
        f"[{at}] R. Tamm and K. Oja. {title}. Journal of\n    Soil Notes, 4(1):12-30, 199{at}.\n\n"
        for at, title in enumerate(TITLES, 1)
    )
    found = citations(f"<pre>{''.join(wrapped)}</pre>")
    assert [(each.title, each.year) for each in found] == list(zip(TITLES, range(1991, 1996), strict=True))


def test_a_card_takes_its_authors_from_its_reference_once():
    found = citations(
        "".join(
            f"<article><h2><a href='https://fen.example/{at}'>{title}</a></h2>"
            "<p>Published in <i>Soil Notes</i>, 2020</p>"
            f"<p>Cite as: Rita Tamm and Karl Oja. (2020). “{title}.” <i>Soil Notes</i>. 4(2).</p></article>"
            for at, title in enumerate(TITLES)
        )
    )
    expected = [(title, AUTHORS, f"https://fen.example/{at}") for at, title in enumerate(TITLES)]
    assert [(each.title, each.authors, each.url) for each in found] == expected


def test_a_label_is_not_the_title_where_titles_are_links():
    found = citations(
        "".join(
            f"<li><b>{label}</b> | <b>2020</b> R. Tamm, <a href='/{at}'>{title}</a>, <i>Soil Notes</i>, 7, 1-9."
            for at, (label, title) in enumerate(zip(["Soil", "Soil", "Land-Water", "Soil", "Air"], TITLES, strict=True))
        )
    )
    assert [each.title for each in found] == TITLES


def test_dashes_and_edited_books_do_not_bring_in_the_owner():
    found = citations(
        f"<ul><li>Oja, Karl. 2021. “{TITLES[0]}.” <i>Soil Notes</i> 4 (2): 11–19."
        f"<li>———. 2020. “{TITLES[1]}.” <i>Soil Notes</i> 3 (1): 1–9."
        "<li>Lill, Mia, ed. 2018. <i>Fens of the North</i>. Tartu: Fen Press.</ul>"
    )
    assert [(each.authors, each.editors, each.owner) for each in found] == [
        (("Oja, Karl",), (), None),
        (("Oja, Karl",), (), None),
        ((), ("Lill, Mia",), None),
    ]


def test_an_edited_book_is_not_part_of_the_entry_above():
    found = citations(
        "<ul><li>Tamm, Rita: Torfstecher an der Ems. In: Zeitschrift für Moorkunde 12 (2019), S. 5–28."
        "<li>Tamm, Rita (Hrsg.): Moore und Marschen im Wandel. Kiel: Fenn, 2016."
        "<li>Tamm, Rita: Deiche und Dörfer an der Küste. Bremen: Tern, 2014."
        "<li>Tamm, Rita / Oja, Karl (Hg.): Kanäle im Norden. Kiel: Fenn, 2011.</ul>"
    )
    assert [each.editors for each in found] == [(), ("Tamm, Rita",), (), ("Tamm, Rita", "Oja, Karl")]


def test_a_doubtful_word_is_a_fragment_only_among_full_citations():
    word = Item(range(9, 10), Citation(title="Workshop", confidence=0.02))
    full = [Item(range(1), Citation(title=title, authors=AUTHORS, year=2020, confidence=0.9)) for title in TITLES]
    bare = [replace(item, citation=Citation(title=item.citation.title)) for item in full]
    assert [bool(item.dropped) for item in drop_fragments([*full, word])] == [False] * 5 + [True]
    assert not drop_fragments([*bare, word])[-1].dropped
