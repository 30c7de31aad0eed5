"""Items with the tagger's reading spelled out, mistakes included, and the BibTeX beside them."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.citations import Citation
from pubwatch.citations.parser.spans import FieldPosition
from pubwatch.lists import Item
from pubwatch.lists.completion import merge_embedded, merge_linked
from pubwatch.page import read_page

TITLE = "Winter water storage in crevasse fields"
OTHER = "Debris cover slows the retreat of cirque glaciers"
VENUE = "Cold Regions Letters"


def item(printed=TITLE, year=2021, names="N. Berg, K. Moss", **read):
    fields = {"title": printed, "authors": ("N. Berg", "K. Moss"), "venue": VENUE, "year": year, "confidence": 0.5}
    return Item(range(1), Citation(text=f"{names}. {printed}. {VENUE}, {year}.", **fields | read))


def entry(title=TITLE, kind="article", **fields):
    fields = {
        "title": title,
        "author": "Berg, Nils and Moss, Karin",
        "journal": VENUE,
        "year": 2021,
        "volume": 9,
    } | fields
    return f"@{kind}{{key, " + ", ".join(f"{name} = {{{value}}}" for name, value in fields.items()) + "}\n"


def merged(items, *entries, html=""):
    return [
        each.citation for each in merge_embedded(read_page(f"{html}<textarea>{''.join(entries)}</textarea>"), items)
    ]


def test_a_record_fills_the_gaps_and_what_is_printed_stays():
    [citation] = merged([item()], entry(TITLE.upper(), journal="Cold Reg. Lett.", pages="5--9", doi="10.1234/x"))
    filled = {"volume": "9", "pages": "5-9", "doi": "10.1234/x", "type": "article", "confidence": 0.95}
    assert citation == replace(item().citation, **filled)


def test_confidence_rises_less_where_only_the_titles_agree():
    [citation] = merged([item()], entry(author="Okafor, T."))
    assert 0.5 < citation.confidence < 0.7
    assert citation.authors == ("N. Berg", "K. Moss")


@pytest.mark.parametrize("read", ["Winter water storage", f"K. Moss. {TITLE}", f"{TITLE}. Cold Regions", VENUE])
def test_a_title_with_a_wrong_edge_is_mended_and_marked(read):
    [mended] = merge_embedded(read_page(entry()), [item(title=read)])
    assert mended.citation.title == TITLE
    assert mended.marks == (FieldPosition("title", 18, 18 + len(TITLE)),)


def test_a_printed_subtitle_stays_and_an_ellipsis_is_completed():
    assert merged([item(f"{TITLE}: evidence from radar")], entry())[0].title == f"{TITLE}: evidence from radar"
    assert [each.title for each in merged([item("Winter water storage in…")], entry())] == [TITLE]


@pytest.mark.parametrize(
    "read",
    [
        {"authors": (), "omits_owner": True},
        {"authors": ("N. Berg",), "et_al": True},
        {"authors": ("N. Berg, K. Moss",)},
    ],
)
def test_authors_that_are_missing_cut_short_or_misread_are_the_record_s(read):
    [citation] = merged([item(**read)], entry())
    assert (citation.authors, citation.et_al, citation.omits_owner) == (("Nils Berg", "Karin Moss"), False, False)


def test_coauthors_stay_as_printed_and_so_does_an_author_whom_the_record_forgot():
    assert merged([item(names="With K. Moss", authors=("K. Moss",), omits_owner=True)], entry())[0].omits_owner
    assert merged([item()], entry(author="Berg, Nils"))[0].authors == ("N. Berg", "K. Moss")


def test_a_paper_by_the_page_s_owner_alone_keeps_its_authors_unprinted():
    [citation] = merged([item(authors=(), omits_owner=True)], entry(author="Berg, N."), html="<title>Nils Berg</title>")
    assert (citation.authors, citation.omits_owner, citation.confidence) == ((), True, 0.95)


def test_the_record_of_a_preprint_does_not_describe_the_published_paper():
    [citation] = merged([item(year=2023)], entry(journal="arXiv preprint arXiv:2101.00001", month="jan"))
    assert (citation.arxiv, citation.year, citation.type, citation.month) == ("2101.00001", 2023, None, None)


def test_each_of_two_items_with_one_title_gets_its_own_record():
    citations = merged([item(year=2020), item()], entry(volume=21), entry(year=2020, volume=20))
    assert [citation.volume for citation in citations] == ["20", "21"]


@pytest.mark.parametrize(
    ("printed", "stated"),
    [(f"{TITLE}, Part II", f"{TITLE}, Part I"), (f"{TITLE} of Norway", f"{TITLE} of Chile"), (TITLE, VENUE)],
)
def test_the_record_of_a_similar_paper_or_of_the_whole_book_is_not_merged(printed, stated):
    assert merged([item(printed)], entry(stated, journal="")) == [item(printed).citation]


def test_a_translated_title_is_matched_by_its_position_and_pages():
    [citation] = merged([item("Winterliche Wasserspeicher", pages="5-9")], entry(pages="5--9"))
    assert (citation.title, citation.volume) == ("Winterliche Wasserspeicher", "9")


def test_a_record_of_the_list_s_author_becomes_an_item_once():
    _, added = merge_embedded(read_page(entry() + entry(OTHER) * 2), [item()])
    assert (added.lines, added.citation.title, added.citation.text) == (range(0), OTHER, "")


@pytest.mark.parametrize("record", [entry(OTHER, author="Okafor, T."), entry(OTHER, "misc", journal="")])
def test_other_people_s_papers_and_records_of_no_publication_become_no_item(record):
    assert len(merge_linked(read_page(""), [item()], [entry() + record])) == 1


def test_a_dropped_item_stays_dropped_and_a_talk_stays_a_talk():
    talk = replace(item(OTHER), dropped="it is a talk")
    assert merge_embedded(read_page(entry() + entry(OTHER)), [item(), talk])[1:] == [talk]
    assert len(merged([item()], entry(), entry(OTHER), html=f"<h2>Invited talks</h2><p>{OTHER}")) == 1


def test_bibtex_on_display_is_not_an_item_as_well():
    source = Item(range(1, 2), Citation(title=TITLE, text=f"title = {{{TITLE}}},"))
    assert [bool(each.dropped) for each in merge_embedded(read_page(entry()), [item(), source])] == [False, True]


def test_without_items_the_records_must_be_one_author_s_or_the_page_s_subject():
    titles = [TITLE, OTHER, "Firn compaction under a warming climate"]
    assert [each.title for each in merged([], *map(entry, titles))] == titles
    assert merged([], *(entry(title, author=title[:12]) for title in titles)) == []
    assert merged([], entry()) == []
    assert len(merged([], entry(), html=f"<h1>{TITLE}</h1>")) == 1


@given(st.lists(st.integers(0, 30), unique=True, max_size=8), st.randoms(use_true_random=False))
def test_in_any_order_each_item_gets_its_record_and_none_is_doubled(numbers, random):
    items = [item(f"{TITLE} {number}", title=f"{TITLE} {number}"[random.choice([0, 7]) :]) for number in numbers]
    entries = [entry(f"{TITLE} {number}", volume=number) for number in random.sample(numbers, len(numbers))]
    assert [(each.title, each.volume) for each in merged(items, *entries)] == [
        (f"{TITLE} {n}", str(n)) for n in numbers
    ]
